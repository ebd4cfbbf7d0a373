package dev.replicheck.testkit.history;

import dev.replicheck.testkit.internal.history.Content;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the built-in models do to one value. */
record RegisterAccess<V>(
        Kind kind, @Nullable V expected, @Nullable V value) implements RegisterOp<V> {
    enum Kind {
        READ,
        WRITE,
        COMPARE_AND_SET
    }

    Effect<Optional<V>> applyTo(Optional<V> held) {
        return switch (kind) {
            case READ -> new Effect<>(held, held.orElse(null));
            case WRITE -> new Effect<>(Optional.ofNullable(value));
            case COMPARE_AND_SET -> {
                boolean matches = Content.of(held.orElse(null)).equals(Content.of(expected));
                yield new Effect<>(matches ? Optional.ofNullable(value) : held, matches);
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
