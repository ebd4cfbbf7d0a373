package dev.replicheck.runtime.edit;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;

/** The states that undo and redo go back to. States are immutable, so a step costs only what it changed. */
final class History<S> {
    private record Step<S>(String label, S state) {}

    private final int limit;
    private final Deque<Step<S>> past = new ArrayDeque<>();
    private final Deque<Step<S>> future = new ArrayDeque<>();

    History(int limit) {
        this.limit = limit;
    }

    void record(String label, S before) {
        future.clear();
        past.push(new Step<>(label, before));
        if (past.size() > limit) {
            past.removeLast();
        }
    }

    Optional<S> undo(S current) {
        return move(past, future, current);
    }

    Optional<S> redo(S current) {
        return move(future, past, current);
    }

    Optional<String> nextUndo() {
        return Optional.ofNullable(past.peek()).map(Step::label);
    }

    Optional<String> nextRedo() {
        return Optional.ofNullable(future.peek()).map(Step::label);
    }

    private Optional<S> move(Deque<Step<S>> from, Deque<Step<S>> to, S current) {
        Step<S> step = from.poll();
        if (step == null) {
            return Optional.empty();
        }
        to.push(new Step<>(step.label(), current));
        return Optional.of(step.state());
    }
}
