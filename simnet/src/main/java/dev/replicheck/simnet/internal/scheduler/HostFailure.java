package dev.replicheck.simnet.internal.scheduler;

/** An exception that escaped a host's task, timer, handler or pipeline. The exception itself is the cause. */
public final class HostFailure extends AssertionError {
    private static final long serialVersionUID = 1L;

    HostFailure(String host, String where, Throwable cause) {
        super("An exception escaped " + where + " on " + host + ": " + cause, cause);
    }
}
