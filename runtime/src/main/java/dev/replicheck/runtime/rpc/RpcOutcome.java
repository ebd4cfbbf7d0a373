package dev.replicheck.runtime.rpc;

/** What a caller learns about its call. {@link RpcCall#reason} says more. */
public enum RpcOutcome {
    /** The handler ran on the authority, once and to its end. */
    RAN,
    /** The handler did not run and never will, or it threw {@link CallRefusedException}. */
    REFUSED,
    /**
     * The handler ran at most once, and perhaps not to its end. A reliable call to the authority ends so after a crash, a
     * despawn or a time-out, or if its handler threw. Every other kind of call is never answered, so it ends so as soon
     * as it is sent.
     */
    UNKNOWN
}
