package dev.replicheck.testkit.internal.plan;

/** A plan that cannot be read, or that no longer fits the code. */
public final class PlanMismatch extends RuntimeException {
    private static final long serialVersionUID = 1;

    public PlanMismatch(String message) {
        super(message);
    }

    public PlanMismatch(String message, Throwable cause) {
        super(message, cause);
    }
}
