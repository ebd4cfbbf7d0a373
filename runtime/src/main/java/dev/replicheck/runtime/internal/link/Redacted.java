package dev.replicheck.runtime.internal.link;

import org.jspecify.annotations.Nullable;

/** Stands in logs for what code that handles credentials threw. It keeps the types and stacks, but no message. */
public final class Redacted extends RuntimeException {
    private static final long serialVersionUID = 1;
    private static final int MAX_CAUSES = 8;

    private Redacted(Throwable thrown, @Nullable Redacted cause) {
        super(thrown.getClass().getName() + " (its message is withheld, since it may quote credentials)", cause);
        setStackTrace(thrown.getStackTrace());
    }

    public static Redacted of(Throwable thrown) {
        return of(thrown, MAX_CAUSES);
    }

    private static Redacted of(Throwable thrown, int causes) {
        Throwable cause = thrown.getCause();
        return new Redacted(thrown, cause == null || causes == 0 ? null : of(cause, causes - 1));
    }
}
