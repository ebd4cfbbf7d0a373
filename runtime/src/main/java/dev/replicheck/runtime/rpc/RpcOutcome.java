package dev.replicheck.runtime.rpc;

/** What a caller learns about its call. */
public enum RpcOutcome {
    /** The handler ran on the authority, once. */
    RAN,
    /** The handler did not run and never will. */
    REFUSED,
    /**
     * The handler ran at most once. A reliable call to the authority ends so after a crash, a despawn or a time-out.
     * Every other kind of call is never answered, so it ends so as soon as it is sent.
     */
    UNKNOWN
}
