package dev.replicheck.testkit.history;

import org.jspecify.annotations.Nullable;

/**
 * What an operation does to a {@link Model}.
 *
 * @param state the state after it
 * @param answer what its caller is told
 */
public record Effect<S extends @Nullable Object>(
        S state, @Nullable Object answer) {
    /** For an operation that answers nothing, which is the same as null. */
    public Effect(S state) {
        this(state, null);
    }
}
