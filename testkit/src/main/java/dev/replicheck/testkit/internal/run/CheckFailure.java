package dev.replicheck.testkit.internal.run;

import org.jspecify.annotations.Nullable;

/** A named check that failed. The name is the failure's identity, which shrinking keeps to. */
public final class CheckFailure extends AssertionError {
    private static final long serialVersionUID = 1;

    private final String name;
    private long waited;

    public CheckFailure(String name, String message, @Nullable Throwable cause) {
        super(name + ": " + message, cause);
        this.name = name;
    }

    /** A user's check that threw. */
    public static CheckFailure of(String name, Throwable thrown) {
        return new CheckFailure(name, Failure.summary(thrown), thrown);
    }

    /** Notes that the check was given this long to pass. */
    CheckFailure after(long nanos) {
        waited = nanos;
        return this;
    }

    /** How long the check was given to pass, or 0 if it had to hold at once. */
    public long waited() {
        return waited;
    }

    public String name() {
        return name;
    }
}
