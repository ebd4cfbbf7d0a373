package dev.replicheck.testkit.internal.run;

import org.jspecify.annotations.Nullable;

/** A named check that failed. The name is the failure's identity, which shrinking keeps to. */
public final class CheckFailure extends AssertionError {
    private static final long serialVersionUID = 1;

    private final String name;

    public CheckFailure(String name, String message, @Nullable Throwable cause) {
        super(name + ": " + message, cause);
        this.name = name;
    }

    /** A user's check that threw. */
    public static CheckFailure of(String name, Throwable thrown) {
        return new CheckFailure(name, Failure.summary(thrown), thrown);
    }

    public String name() {
        return name;
    }
}
