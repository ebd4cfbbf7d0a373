package dev.replicheck.runtime.internal.state;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.internal.wire.Answer;
import dev.replicheck.runtime.rpc.Reply;
import dev.replicheck.runtime.rpc.RpcOutcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The caller's side of a call. */
public final class CallHandle implements Reply<Object> {
    private List<Runnable> waiting = List.of();
    private @Nullable Answer ending;
    private @Nullable Object value;

    public static CallHandle ended(Answer answer) {
        return ended(answer, null);
    }

    public static CallHandle refused(String reason) {
        return ended(Answer.refused(reason));
    }

    static CallHandle ended(Answer answer, @Nullable Object value) {
        CallHandle handle = new CallHandle();
        handle.ending = answer;
        handle.value = value;
        return handle;
    }

    /** Ends as another call has, and returns the actions that waited for that. */
    public List<Runnable> endLike(CallHandle ended) {
        ending = ended.ending;
        value = ended.value;
        List<Runnable> actions = waiting;
        waiting = List.of();
        return actions;
    }

    @Override
    public Optional<RpcOutcome> outcome() {
        return ending == null ? Optional.empty() : Optional.of(ending.outcome());
    }

    @Override
    public Optional<String> reason() {
        return ending == null ? Optional.empty() : Optional.ofNullable(ending.reason());
    }

    @Override
    public Optional<Object> answer() {
        return Optional.ofNullable(value);
    }

    @Override
    public void onOutcome(Consumer<RpcOutcome> action) {
        if (ending == null) {
            waiting = waiting.isEmpty() ? new ArrayList<>(1) : waiting;
            waiting.add(() -> action.accept(requireNonNull(ending).outcome()));
        } else {
            action.accept(ending.outcome());
        }
    }

    @Override
    public String toString() {
        return ending == null
                ? "an open call"
                : "a call that ended " + ending.outcome() + (ending.reason() == null ? "" : ": " + ending.reason());
    }
}
