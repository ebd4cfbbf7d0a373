package dev.replicheck.runtime.internal.state;

import dev.replicheck.runtime.rpc.RpcCall;
import dev.replicheck.runtime.rpc.RpcOutcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The caller's side of a call. */
public final class CallHandle implements RpcCall {
    private final List<Consumer<RpcOutcome>> waiting = new ArrayList<>();
    private @Nullable RpcOutcome outcome;

    public static CallHandle ended(RpcOutcome outcome) {
        CallHandle handle = new CallHandle();
        handle.outcome = outcome;
        return handle;
    }

    /** Sets the outcome, and gives {@code runner} each action that waits for it. */
    public void end(RpcOutcome result, Consumer<Runnable> runner) {
        outcome = result;
        waiting.forEach(action -> runner.accept(() -> action.accept(result)));
        waiting.clear();
    }

    @Override
    public Optional<RpcOutcome> outcome() {
        return Optional.ofNullable(outcome);
    }

    @Override
    public void onOutcome(Consumer<RpcOutcome> action) {
        if (outcome == null) {
            waiting.add(action);
        } else {
            action.accept(outcome);
        }
    }

    @Override
    public String toString() {
        return outcome == null ? "an open call" : "a call that ended " + outcome;
    }
}
