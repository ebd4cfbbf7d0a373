package dev.replicheck.runtime.rpc;

import java.util.Optional;
import java.util.function.Consumer;

/**
 * A call that has been made. What waits for it runs once, on the node that made it, even if the calling entity has been
 * handed over since. For an outcome that follows the entity, use a {@link DurableRpc}.
 */
public interface RpcCall {
    /** Returns the outcome, once it is known. A reliable call to the authority has one within 30 seconds. */
    Optional<RpcOutcome> outcome();

    /** Runs {@code action} once the outcome is known, which may be now. */
    void onOutcome(Consumer<RpcOutcome> action);

    /** Says why the call was refused or its outcome is unknown: in its handler's words, or as one of {@link RpcReasons}. */
    default Optional<String> reason() {
        return Optional.empty();
    }

    /** Runs {@code action} with the reason if the call ends as {@link RpcOutcome#REFUSED}, and returns this call. */
    default RpcCall onRefusal(Consumer<String> action) {
        onOutcome(outcome -> {
            if (outcome == RpcOutcome.REFUSED) {
                action.accept(reason().orElse(""));
            }
        });
        return this;
    }
}
