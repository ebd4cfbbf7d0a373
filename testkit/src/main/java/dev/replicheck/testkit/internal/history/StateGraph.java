package dev.replicheck.testkit.internal.history;

import static java.util.Objects.requireNonNull;

import dev.replicheck.testkit.history.Effect;
import dev.replicheck.testkit.history.Model;
import dev.replicheck.testkit.internal.run.Failure;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A model as a graph, built as far as it is asked for. States and operations of the same content get one number, so the
 * user's code runs once for each edge, and a search compares only numbers.
 */
final class StateGraph<S extends @Nullable Object, O> {
    static final int INITIAL = 0;

    private static final int BYTES_OF_AN_ENTRY = 80;

    /** Where an operation leads, and what it answers. */
    record Edge(int state, Content answer) {}

    /** The model broke its contract, so nothing can be said about the history. */
    static final class ModelMistake extends RuntimeException {
        private static final long serialVersionUID = 1;

        ModelMistake(String message, @Nullable Throwable cause) {
            super(message, cause);
        }
    }

    private record Vertex<S extends @Nullable Object>(S value, Content content) {}

    private record Reply(@Nullable Object value, Content content) {}

    private final Model<S, O> model;
    private final StepBudget budget;
    private final List<Vertex<S>> states = new ArrayList<>();
    private final List<O> operations = new ArrayList<>();
    private final Map<Content, Integer> stateNumbers = new HashMap<>();
    private final Map<Content, Integer> operationNumbers = new HashMap<>();
    private final Map<Content, Reply> answers = new HashMap<>();
    private final Map<Long, Edge> edges = new HashMap<>();

    StateGraph(Model<S, O> model, StepBudget budget) {
        this.model = model;
        this.budget = budget;
        numberOfState(model.initial());
    }

    int numberOf(O operation) {
        return operationNumbers.computeIfAbsent(Content.exact(operation), content -> {
            budget.keep(BYTES_OF_AN_ENTRY + content.bytes());
            operations.add(operation);
            return operations.size() - 1;
        });
    }

    Edge follow(int state, int operation) {
        budget.step();
        // An odd multiplier keeps the pairs apart, and spreads their hashes.
        long pair = ((long) state << Integer.SIZE | operation) * 0x9e3779b97f4a7c15L;
        Edge edge = edges.get(pair);
        if (edge == null) {
            budget.scan(states.get(state).content().bytes());
            Effect<S> effect = apply(state, operation);
            budget.keep(BYTES_OF_AN_ENTRY);
            edge = new Edge(numberOfState(effect.state()), shared(effect));
            edges.put(pair, edge);
        }
        return edge;
    }

    /** An edge's answer in full, for a report. */
    Answer inFull(Content answer) {
        return Answer.of(requireNonNull(answers.get(answer)).value());
    }

    private Content shared(Effect<S> effect) {
        return answers.computeIfAbsent(Content.of(effect.answer()), content -> {
                    // A read often answers the state itself, and a text is not copied.
                    boolean paidFor = effect.answer() instanceof String text && text.equals(effect.state());
                    budget.keep(BYTES_OF_AN_ENTRY + (paidFor ? 0 : content.bytes()));
                    return new Reply(effect.answer(), content);
                })
                .content();
    }

    private int numberOfState(S state) {
        return stateNumbers.computeIfAbsent(Content.exact(state), content -> {
            budget.keep(BYTES_OF_AN_ENTRY + content.bytes());
            states.add(new Vertex<S>(state, content));
            return states.size() - 1;
        });
    }

    private Effect<S> apply(int state, int operation) {
        Vertex<S> from = states.get(state);
        O applied = operations.get(operation);
        Effect<S> effect;
        try {
            effect = model.apply(from.value(), applied);
        } catch (RuntimeException | AssertionError e) {
            throw new ModelMistake(
                    "it threw on " + Content.text(applied) + " in the state " + Content.text(from.value()) + ": "
                            + Failure.summary(e) + "\nThe check tries orders that never happened, so a model must"
                            + " answer in every state. To turn an operation down, return the state as it is.",
                    e);
        }
        if (effect == null) {
            throw new ModelMistake("it returned null for " + Content.text(applied) + ", and not an Effect.", null);
        }
        if (!Content.exact(from.value()).equals(from.content())) {
            throw new ModelMistake(
                    Content.text(applied) + " changed the state that it was given, to " + Content.text(from.value())
                            + ".\nThe check comes back to earlier states, so change a copy and return that.",
                    null);
        }
        return effect;
    }
}
