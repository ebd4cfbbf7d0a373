package dev.replicheck.testkit.internal.plan;

import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A stored value and, until it is saved, the way to simpler values that the same draw could have given. */
public final class Argument {
    private final Value value;
    private final Supplier<List<Argument>> simpler;

    public Argument(Value value, Supplier<List<Argument>> simpler) {
        this.value = value;
        this.simpler = simpler;
    }

    public static Argument of(Value value) {
        return new Argument(value, List::of);
    }

    public Value value() {
        return value;
    }

    /** Simplest first. */
    public List<Argument> simpler() {
        return simpler.get();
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
