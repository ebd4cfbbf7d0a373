package dev.replicheck.simnet.internal.program;

import org.jspecify.annotations.Nullable;

/** Stands for a program's exception in a report, which is written when the program's classes belong to another process. */
final class ExceptionCopy extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private static final int MOST_CAUSES = 20;

    private ExceptionCopy(String original, @Nullable Throwable cause) {
        super(original, cause);
    }

    static Throwable of(Throwable thrown) {
        return of(thrown, 0);
    }

    private static Throwable of(Throwable thrown, int depth) {
        Throwable cause = thrown.getCause() == null || depth == MOST_CAUSES ? null : of(thrown.getCause(), depth + 1);
        boolean ofTheJdk = thrown.getClass().getModule().isNamed();
        // A test's own initialiser that fails cannot be run again, and is reported so. A program's can.
        if (ofTheJdk
                && cause == thrown.getCause()
                && thrown.getSuppressed().length == 0
                && !(thrown instanceof LinkageError)) {
            return thrown;
        }
        Throwable copy = thrown instanceof AssertionError
                ? new AssertionError(thrown.getMessage(), cause)
                : new ExceptionCopy(thrown.toString(), cause);
        copy.setStackTrace(thrown.getStackTrace());
        return copy;
    }

    @Override
    @SuppressWarnings("OverrideThrowableToString") // it is to read as the original
    public String toString() {
        return String.valueOf(getMessage());
    }
}
