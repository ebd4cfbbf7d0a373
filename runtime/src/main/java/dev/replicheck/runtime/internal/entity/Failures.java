package dev.replicheck.runtime.internal.entity;

import java.lang.reflect.UndeclaredThrowableException;
import org.jspecify.annotations.Nullable;

/** Runs steps that must all get their turn, and keeps what they threw. */
public final class Failures {
    private @Nullable Throwable first;

    /** Runs {@code step}. Game code can throw anything: a failed assertion, a stack overflow, or from Kotlin a checked exception. */
    public void run(Runnable step) {
        try {
            step.run();
        } catch (Throwable e) {
            if (first == null) {
                first = e;
            } else if (first != e) {
                first.addSuppressed(e);
            }
        }
    }

    /** Returns whether a step has thrown. */
    public boolean any() {
        return first != null;
    }

    /** Throws the first failure, with the later ones suppressed, if there was one. */
    public void rethrow() {
        if (first instanceof RuntimeException exception) {
            throw exception;
        }
        if (first instanceof Error error) {
            throw error;
        }
        if (first != null) {
            throw new UndeclaredThrowableException(first);
        }
    }
}
