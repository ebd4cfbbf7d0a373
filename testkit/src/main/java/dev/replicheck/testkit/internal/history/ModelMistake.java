package dev.replicheck.testkit.internal.history;

import org.jspecify.annotations.Nullable;

/** The model broke its contract, so nothing can be said about the history. */
final class ModelMistake extends RuntimeException {
    private static final long serialVersionUID = 1;

    ModelMistake(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
