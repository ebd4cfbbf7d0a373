package dev.replicheck.simnet.internal.program;

import org.jspecify.annotations.Nullable;

/** Copies a program's exception for a report, which is written when the program's classes belong to another process. */
final class Detached {
    private static final int MOST_CAUSES = 20;

    /** Stands for an exception of one of the program's classes. */
    private static final class ProgramException extends RuntimeException {
        private static final long serialVersionUID = 1L;

        ProgramException(String original, @Nullable Throwable cause) {
            super(original, cause);
        }

        @Override
        @SuppressWarnings("OverrideThrowableToString") // it is to read as the original
        public String toString() {
            return String.valueOf(getMessage());
        }
    }

    private Detached() {}

    static Throwable copyOf(Throwable thrown) {
        return copyOf(thrown, 0);
    }

    private static Throwable copyOf(Throwable thrown, int depth) {
        Throwable cause =
                thrown.getCause() == null || depth == MOST_CAUSES ? null : copyOf(thrown.getCause(), depth + 1);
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
                : new ProgramException(thrown.toString(), cause);
        copy.setStackTrace(thrown.getStackTrace());
        return copy;
    }
}
