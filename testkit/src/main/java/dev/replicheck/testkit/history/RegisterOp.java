package dev.replicheck.testkit.history;

import org.jspecify.annotations.Nullable;

/**
 * An operation of {@link Model#register}.
 *
 * @param <V> the type of the value
 */
public sealed interface RegisterOp<V> permits RegisterAccess {
    /** Answers the value. */
    static <V> RegisterOp<V> read() {
        return new RegisterAccess<>(RegisterAccess.Kind.READ, null, null);
    }

    /** Sets the value, and answers nothing. */
    static <V> RegisterOp<V> write(@Nullable V value) {
        return new RegisterAccess<>(RegisterAccess.Kind.WRITE, null, value);
    }

    /** Sets the value if it is the expected one, and answers whether it was. */
    static <V> RegisterOp<V> compareAndSet(@Nullable V expected, @Nullable V value) {
        return new RegisterAccess<>(RegisterAccess.Kind.COMPARE_AND_SET, expected, value);
    }
}
