package dev.replicheck.simnet.internal.scheduler;

/** A run passed its limit of events per simulated second. */
public final class Runaway extends AssertionError {
    private static final long serialVersionUID = 1L;

    Runaway(String message) {
        super(message);
    }
}
