package dev.replicheck.testkit.internal.history;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.rpc.Reply;
import dev.replicheck.runtime.rpc.RpcCall;
import dev.replicheck.runtime.rpc.RpcOutcome;
import dev.replicheck.simnet.internal.program.ProgramThread;
import dev.replicheck.simnet.internal.program.ValueCopier;
import dev.replicheck.testkit.history.History;
import dev.replicheck.testkit.history.Model;
import dev.replicheck.testkit.history.Operation;
import dev.replicheck.testkit.internal.history.StateGraph.ModelMistake;
import dev.replicheck.testkit.internal.recording.RecordedHistory;
import dev.replicheck.testkit.internal.recording.RecordedHistory.Bar;
import dev.replicheck.testkit.internal.recording.RecordedHistory.End;
import dev.replicheck.testkit.internal.recording.RecordedHistory.Point;
import dev.replicheck.testkit.internal.run.CheckFailure;
import dev.replicheck.testkit.internal.run.Coverage;
import dev.replicheck.testkit.internal.run.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** The history that a test holds. It numbers calls and returns as they happen, and is checked when its run ends. */
public final class LiveHistory<O> implements History<O>, RecordedHistory.Source {
    private static final int MOST_BARS = 2_000;

    private final Run run;
    private final String name;
    private final String title;
    private final Model<?, O> model;
    private final List<LiveOperation> operations = new ArrayList<>();
    private long stepLimit = Linearizability.DEFAULT_STEPS;
    private int positions;
    private @Nullable LiveOperation culprit;
    private @Nullable String allowed;

    public LiveHistory(Run run, String name, Model<?, O> model) {
        this.run = run;
        this.name = requireNonNull(name, "the history's name");
        this.model = requireNonNull(model, "the history's model");
        title = "history \"" + name + "\"";
        run.ending().requireNotOver(name);
        if (run.coverage().has(Coverage.Kind.ANSWERED, name)) {
            throw new IllegalArgumentException("There is a " + title + " already. Share it, or use another name.");
        }
        run.coverage().add(Coverage.Kind.ANSWERED, name, 0);
        run.ending().lastCheck(this::check);
        noteIn(run.world().trace());
    }

    @Override
    public Operation call(String client, O operation) {
        // A host may still try again as it shuts down, but the test itself must not record what nobody will check.
        if (run.world().currentHost() == null) {
            run.ending().requireNotOver(name);
        }
        @SuppressWarnings("unchecked") // the same class, as the test has it
        O own = (O) requireNonNull(ValueCopier.toTest(operation), "the operation");
        LiveOperation called =
                ProgramThread.outside(() -> new LiveOperation(requireNonNull(client, "the client"), own));
        operations.add(called);
        return called;
    }

    @Override
    public History<O> stepLimit(long steps) {
        if (steps <= 0) {
            throw new IllegalArgumentException("The step limit must be positive, but is " + steps);
        }
        stepLimit = steps;
        return this;
    }

    @Override
    public RecordedHistory recorded() {
        int end = culprit == null ? operations.size() : operations.indexOf(culprit) + MOST_BARS / 10;
        end = Math.min(operations.size(), Math.max(end, MOST_BARS));
        List<Bar> bars = operations.subList(Math.max(0, end - MOST_BARS), end).stream()
                .map(LiveOperation::bar)
                .toList();
        return new RecordedHistory(name, bars, operations.size() - bars.size(), allowed);
    }

    private void check() {
        HistoryVerdict<O> verdict;
        try {
            operations.forEach(LiveOperation::requireUnchanged);
            verdict = new Linearizability<>(model, run.ending().isShrinking(title) ? limitWhileShrinking() : stepLimit)
                    .check(operations.stream()
                            .filter(it -> it.end != End.NO_EFFECT)
                            .map(LiveOperation::entry)
                            .toList());
        } catch (ModelMistake e) {
            throw new CheckFailure("the model of " + title, String.valueOf(e.getMessage()), e.getCause());
        }
        if (verdict instanceof HistoryVerdict.Invalid<O> invalid) {
            LiveOperation wrong = operations.stream()
                    .filter(it -> it.called.position() == invalid.culprit().called())
                    .findFirst()
                    .orElseThrow();
            culprit = wrong;
            allowed = VerdictText.allowed(invalid);
            List<Bar> sameKey = operations.stream()
                    .filter(it -> Content.of(it.key).equals(Content.of(wrong.key)))
                    .map(LiveOperation::bar)
                    .toList();
            throw new CheckFailure(title, VerdictText.of(wrong.bar(), allowed, sameKey), null);
        }
        // Too many unknown outcomes can hide a wrong answer that fewer steps would prove. So an undecided history fails
        // under the same name, and shrinking takes a shorter plan only if that one is invalid.
        if (verdict instanceof HistoryVerdict.Undecided<O> undecided
                && !run.ending().isShrinking(title)) {
            Object key = model.key(undecided.entries().get(0).operation());
            throw new CheckFailure(title, VerdictText.of(undecided, key, stepLimit), null);
        }
        long compared = operations.stream().filter(it -> it.answer != null).count();
        run.coverage().add(Coverage.Kind.ANSWERED, name, compared);
    }

    /** Shrinking makes hundreds of runs, and the short plans that it is after are cheap to judge. */
    private long limitWhileShrinking() {
        return Math.min(stepLimit, Math.max(stepLimit, Linearizability.DEFAULT_STEPS) / 64);
    }

    private Point next() {
        run.world().scheduler().checkThread();
        return new Point(run.world().now(), positions++);
    }

    private final class LiveOperation implements Operation {
        private final String client;
        private final O operation;
        private final Content content;
        private final @Nullable Object key;
        private final Point called = next();
        private End end = End.UNKNOWN;
        private @Nullable Point returned;
        private @Nullable Answer answer;

        LiveOperation(String client, O operation) {
            this.client = client;
            this.operation = operation;
            content = Content.exact(operation);
            key = model.key(operation);
        }

        @Override
        public void answered(@Nullable Object value) {
            end(End.ANSWERED, ProgramThread.outside(() -> Answer.of(ValueCopier.toTest(value))));
        }

        @Override
        public void done() {
            end(End.ANSWERED, null);
        }

        @Override
        public void refused() {
            end(End.NO_EFFECT, null);
        }

        @Override
        public void endsWith(RpcCall call) {
            call.onOutcome(outcome -> {
                if (call instanceof Reply<?> reply && reply.answer().isPresent()) {
                    answered(reply.answer().get());
                } else if (outcome == RpcOutcome.RAN) {
                    done();
                } else if (outcome == RpcOutcome.REFUSED) {
                    refused();
                }
            });
        }

        @Override
        public void endsWith(CompletionStage<?> reply) {
            reply.thenAccept(value -> {
                try {
                    answered(value);
                } catch (RuntimeException e) {
                    // The future would swallow it, and leave an answer unchecked.
                    run.world().fail(e);
                }
            });
        }

        private void end(End how, @Nullable Answer told) {
            Point now = next();
            if (returned == null) {
                returned = now;
                end = how;
                answer = told;
            } else if (end != how || !Objects.equals(contentOf(answer), contentOf(told))) {
                run.violate(
                        title + " has an operation that ended twice",
                        client + "'s " + Content.text(operation) + " was " + VerdictText.ending(end, textOf(answer))
                                + ", and then " + VerdictText.ending(how, textOf(told)),
                        null);
            }
        }

        void requireUnchanged() {
            if (!Content.exact(operation).equals(content)) {
                throw new CheckFailure(
                        title + " has an operation that changed",
                        client + "'s " + Content.text(operation) + " is not what it was at its call. Record a copy.",
                        null);
            }
        }

        HistoryEntry<O> entry() {
            return new HistoryEntry<>(
                    client,
                    operation,
                    called.position(),
                    returned == null ? HistoryEntry.NEVER : returned.position(),
                    answer);
        }

        Bar bar() {
            String keyText = key == null ? null : Content.text(key);
            String text = operation instanceof String plain ? plain : Content.text(operation);
            return new Bar(client, keyText, text, textOf(answer), end, called, returned, equals(culprit));
        }
    }

    private static @Nullable Content contentOf(@Nullable Answer answer) {
        return answer == null ? null : answer.content();
    }

    private static @Nullable String textOf(@Nullable Answer answer) {
        return answer == null ? null : answer.text();
    }
}
