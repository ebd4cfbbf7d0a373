package dev.replicheck.runtime.rpc;

import java.util.Optional;
import java.util.function.Consumer;

/**
 * A call whose handler answers with a value.
 *
 * @param <R> the type of the answer
 */
public interface Reply<R> extends RpcCall {
    /** Returns what the handler returned, once the call has ended as {@link RpcOutcome#RAN}. */
    Optional<R> answer();

    /** Runs {@code action} with the answer if there comes one, and returns this call. */
    default Reply<R> onAnswer(Consumer<? super R> action) {
        onOutcome(outcome -> answer().ifPresent(action));
        return this;
    }

    @Override
    default Reply<R> onRefusal(Consumer<String> action) {
        RpcCall.super.onRefusal(action);
        return this;
    }
}
