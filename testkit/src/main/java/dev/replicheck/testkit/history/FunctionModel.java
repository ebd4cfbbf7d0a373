package dev.replicheck.testkit.history;

import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A model whose methods are given as functions. */
record FunctionModel<S extends @Nullable Object, O>(
        Supplier<S> first, BiFunction<S, O, Effect<S>> effects, Function<O, @Nullable Object> keys)
        implements Model<S, O> {
    @Override
    public S initial() {
        return first.get();
    }

    @Override
    public Effect<S> apply(S state, O operation) {
        return effects.apply(state, operation);
    }

    @Override
    public @Nullable Object key(O operation) {
        return keys.apply(operation);
    }
}
