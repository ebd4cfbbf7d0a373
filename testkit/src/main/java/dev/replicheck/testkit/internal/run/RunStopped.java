package dev.replicheck.testkit.internal.run;

import org.jspecify.annotations.Nullable;

/** A run was ended from outside: it was stuck, interrupted or out of memory. Its search can run nothing more. */
public final class RunStopped extends AssertionError {
    private static final long serialVersionUID = 1;

    private final String identity;

    public RunStopped(String identity, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.identity = identity;
    }

    public String identity() {
        return identity;
    }
}
