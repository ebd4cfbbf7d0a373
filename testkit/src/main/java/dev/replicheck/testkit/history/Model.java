package dev.replicheck.testkit.history;

import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How a system would behave if it did one operation at a time, and nothing ever failed.
 *
 * <p>States, answers and keys are compared by content: arrays and collections by their elements, and your own classes
 * by their fields. So none needs {@code equals} or {@code hashCode}, though an answer's or a key's {@code equals} counts.
 *
 * @param <S> the type of the state
 * @param <O> the type of the operations
 */
public interface Model<S extends @Nullable Object, O> {
    /** The state before any operation. In a model that is split, each key starts with it. */
    S initial();

    /**
     * Works out an operation from the state and the operation alone. The check tries orders that never happened, so
     * this must answer in every state, and must return a new state where it would change the one it is given. If it
     * throws, or changes that state, the run fails.
     */
    Effect<S> apply(S state, O operation);

    /** The part of the system that an operation is about. Each has a state of its own. By default there is one. */
    default @Nullable Object key(O operation) {
        return null;
    }

    /** This model once for each key, such as an account. No operation may touch two. It is far cheaper to check. */
    default Model<S, O> splitBy(Function<? super O, ?> key) {
        return new FunctionModel<S, O>(this::initial, this::apply, key::apply);
    }

    /** A model from its first state and its {@link #apply}. */
    static <S extends @Nullable Object, O> Model<S, O> of(S initial, BiFunction<S, O, Effect<S>> apply) {
        return new FunctionModel<S, O>(() -> initial, apply, operation -> null);
    }

    /** One value that is read and written. */
    static <V> Model<?, RegisterOp<V>> register(@Nullable V initial) {
        return of(Optional.ofNullable(initial), (held, op) -> ((RegisterAccess<V>) op).applyTo(held));
    }

    /** A map that starts empty. It is split by key. */
    static <K, V> Model<?, MapOp<K, V>> map() {
        return Model.<Optional<V>, MapOp<K, V>>of(
                        Optional.empty(),
                        (held, op) -> ((MapAccess<K, V>) op).access().applyTo(held))
                .splitBy(op -> ((MapAccess<K, V>) op).key());
    }
}
