package dev.replicheck.testkit.internal.plan;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A stored value and, until it is saved, the draw that it came from. Two are equal if their values are. */
public record Argument(Value value, Origin origin) {
    /** A draw, which knows what else it could have given. */
    public interface Origin {
        /** Simpler values. Those that change the same part of the value come simplest first. */
        List<Argument> simpler();

        /** A few values that need not be simpler, but with which one step might do the work of two. */
        default List<Argument> others() {
            return List.of();
        }
    }

    public static Argument of(Value value) {
        return new Argument(value, List::of);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Argument argument && value.equals(argument.value);
    }

    @Override
    public int hashCode() {
        return value.hashCode();
    }

    @Override
    public String toString() {
        return value.toString();
    }
}
