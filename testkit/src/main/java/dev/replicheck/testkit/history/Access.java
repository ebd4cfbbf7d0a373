package dev.replicheck.testkit.history;

import dev.replicheck.testkit.internal.history.Content;
import org.jspecify.annotations.Nullable;

/** What the built-in models do to one value. */
record Access<V>(Kind kind, @Nullable V expected, @Nullable V value) implements RegisterOp<V> {
    enum Kind {
        READ,
        WRITE,
        COMPARE_AND_SET
    }

    Effect<@Nullable Object> applyTo(@Nullable Object held) {
        return switch (kind) {
            case READ -> new Effect<@Nullable Object>(held, held);
            case WRITE -> new Effect<@Nullable Object>(value);
            case COMPARE_AND_SET -> {
                boolean matches = Content.of(held).equals(Content.of(expected));
                yield new Effect<@Nullable Object>(matches ? value : held, matches);
            }
        };
    }

    @Override
    public String toString() {
        return switch (kind) {
            case READ -> "read()";
            case WRITE -> "write(" + Content.text(value) + ")";
            case COMPARE_AND_SET -> "compareAndSet(" + Content.text(expected) + ", " + Content.text(value) + ")";
        };
    }
}
