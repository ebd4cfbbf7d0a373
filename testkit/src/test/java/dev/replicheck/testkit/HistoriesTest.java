package dev.replicheck.testkit;

import static dev.replicheck.testkit.history.RegisterOp.compareAndSet;
import static dev.replicheck.testkit.history.RegisterOp.read;
import static dev.replicheck.testkit.history.RegisterOp.write;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static net.jqwik.api.Arbitraries.integers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.replicheck.runtime.internal.state.CallHandle;
import dev.replicheck.runtime.internal.wire.Answer;
import dev.replicheck.testkit.history.Effect;
import dev.replicheck.testkit.history.History;
import dev.replicheck.testkit.history.MapOp;
import dev.replicheck.testkit.history.Model;
import dev.replicheck.testkit.history.Operation;
import dev.replicheck.testkit.history.RegisterOp;
import dev.replicheck.testkit.internal.explore.Outcome;
import dev.replicheck.testkit.internal.explore.Trial;
import dev.replicheck.testkit.internal.invariant.Runs;
import dev.replicheck.testkit.internal.recording.RecordedHistory;
import dev.replicheck.testkit.internal.recording.RecordedHistory.Bar;
import dev.replicheck.testkit.internal.recording.RecordedHistory.End;
import dev.replicheck.testkit.internal.search.Finding;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Histories as a test records them, with no cluster. */
class HistoriesTest extends Searches {
    private static final String INVALID = "history \"gold\"";

    private static final Model<Integer, Integer> SUM = Model.of(0, (sum, added) -> new Effect<>(sum + added, sum));

    /** It is mutable, has no text, and its equality is as wrong as can be. */
    private static final class Careless {
        int value;

        Careless(int value) {
            this.value = value;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Careless;
        }

        @Override
        public int hashCode() {
            return 1;
        }
    }

    private record Packet(byte[] bytes) {}

    private static Outcome onRegister(Consumer<History<RegisterOp<Object>>> calls) {
        return on(Model.register(0), calls);
    }

    private static <O> Outcome on(Model<?, O> model, Consumer<History<O>> calls) {
        return Runs.run(sim -> calls.accept(sim.history("gold", model)));
    }

    /** The run in which one value is written, and another is read back. */
    private static Outcome readBack(Object written, Object answer) {
        return onRegister(gold -> {
            gold.call("ann", write(written)).done();
            gold.call("ann", read()).answered(answer);
        });
    }

    @Test
    void aFailureNamesTheFirstWrongAnswerAndWhatWasAllowed() {
        Outcome outcome = Runs.run(sim -> {
            History<RegisterOp<Integer>> gold = sim.history("gold", Model.register(0));
            gold.call("ann", write(1)).done();
            gold.call("ann", write(2));
            gold.call("ann", write(3)).refused();
            Operation slow = gold.call("robert", read());
            sim.runFor(ofMillis(20));
            slow.answered(3);
            gold.call("ann", read()).answered(9);
        });

        assertThat(outcome.failure().message()).isEqualTo("""
                history "gold": not linearizable. robert's read() was answered 3 at 0.020s, where the model allows only 1 or 2.
                No order of the operations so far explains that answer:
                       0.000s to 0.000s     ann     write(1)  done
                       0.000s to ?          ann     write(2)  unknown
                       0.000s to 0.000s     ann     write(3)  refused
                  >    0.000s to 0.020s     robert  read()    answered 3""");
        RecordedHistory drawn = outcome.recording().histories().get(0);
        assertThat(drawn.allowed()).isEqualTo("1 or 2");
        assertThat(drawn.bars())
                .extracting(Bar::text, Bar::end, Bar::culprit)
                .containsExactly(
                        tuple("write(1)", End.ANSWERED, false),
                        tuple("write(2)", End.UNKNOWN, false),
                        tuple("write(3)", End.NO_EFFECT, false),
                        tuple("read()", End.ANSWERED, true),
                        tuple("read()", End.ANSWERED, false));
    }

    @Test
    void withinOneInstantTheOrderOfEventsCounts() {
        assertThat(readBack(1, 0).identity()).isEqualTo(INVALID);
        assertThat(onRegister(gold -> {
                            Operation writing = gold.call("ann", write(1));
                            gold.call("bob", read()).answered(0);
                            writing.done();
                        })
                        .passed())
                .isTrue();
    }

    @Test
    void anUnknownOutcomeTakesEffectLateOrNeverButNotTwiceNorEarly() {
        assertThat(answersAfter(it -> {}, 0, 0)).isTrue();
        assertThat(answersAfter(it -> {}, 0, 1)).isTrue();
        assertThat(answersAfter(it -> {}, 1, 0)).isFalse();
        assertThat(onRegister(gold -> {
                            gold.call("ann", write(1));
                            gold.call("bob", compareAndSet(1, 2)).answered(true);
                            gold.call("bob", read()).answered(1);
                        })
                        .identity())
                .isEqualTo(INVALID);
        assertThat(onRegister(gold -> {
                            gold.call("bob", read()).answered(1);
                            gold.call("ann", write(1));
                        })
                        .identity())
                .isEqualTo(INVALID);
    }

    @Test
    void anOperationEndsAsItsCallOrFutureDoes() {
        assertThat(answersAfter(it -> it.endsWith(CallHandle.ended(Answer.RAN)), 1))
                .isTrue();
        assertThat(answersAfter(it -> it.endsWith(CallHandle.ended(Answer.RAN)), 0))
                .isFalse();
        assertThat(answersAfter(it -> it.endsWith(CallHandle.refused("no")), 0)).isTrue();
        assertThat(answersAfter(it -> it.endsWith(CallHandle.refused("no")), 1)).isFalse();
        assertThat(answersAfter(it -> it.endsWith(CallHandle.ended(Answer.LOST)), 0, 1))
                .isTrue();
        assertThat(answersAfter(it -> it.endsWith(CompletableFuture.completedFuture(null)), 1))
                .isTrue();
        assertThat(answersAfter(it -> it.endsWith(CompletableFuture.completedFuture(null)), 0))
                .isFalse();
        assertThat(answersAfter(it -> it.endsWith(CompletableFuture.failedFuture(new Exception())), 0, 1))
                .isTrue();
    }

    /** Whether reads may give these answers, after a write of 1 that ended so. */
    private static boolean answersAfter(Consumer<Operation> ending, int... answers) {
        return onRegister(gold -> {
                    ending.accept(gold.call("ann", write(1)));
                    for (int answer : answers) {
                        gold.call("bob", read()).answered(answer);
                    }
                })
                .passed();
    }

    @Test
    void aRepeatedReplyIsHarmlessButAnotherIsNot() {
        Consumer<Operation> twice = it -> {
            it.done();
            it.done();
        };
        assertThat(answersAfter(twice, 1)).isTrue();
        assertThat(onRegister(gold -> twice.andThen(Operation::refused).accept(gold.call("ann", write(1))))
                        .failure()
                        .message())
                .endsWith("ended twice: ann's write(1) was done, and then refused");
    }

    @Test
    void answersAreComparedByContent() {
        assertThat(readBack(null, null).passed()).isTrue();
        assertThat(readBack(5, 5L).passed()).isTrue();
        assertThat(readBack(Map.of("a", new int[] {1}), Map.of("a", new int[] {1}))
                        .passed())
                .isTrue();
        assertThat(readBack(new Packet(new byte[] {1}), new Packet(new byte[] {1}))
                        .passed())
                .isTrue();
        assertThat(readBack(new LinkedHashSet<>(List.of(1, 2)), new LinkedHashSet<>(List.of(2, 1)))
                        .passed())
                .isTrue();
        assertThat(readBack(new Careless(1), new Careless(2)).passed()).isTrue();

        assertThat(readBack(1, null).failure().message()).contains("answered null", "allows only 1.");
        assertThat(readBack(List.of(1, 2), List.of(2, 1)).identity()).isEqualTo(INVALID);
        assertThat(readBack(new Packet(new byte[] {1}), new Packet(new byte[] {2}))
                        .failure()
                        .message())
                .contains("answered Packet[[2]]", "allows only Packet[[1]]");
        assertThat(readBack(1.5, 1.5f).failure().message()).contains("1.5 (a java.lang.Double, not a java.lang.Float)");
    }

    @Test
    void anAnswerCountsAsItWasWhenGiven() {
        assertThat(onRegister(gold -> {
                            List<Integer> live = new ArrayList<>(List.of(1));
                            gold.call("ann", write(List.of(1, 2))).done();
                            gold.call("ann", read()).answered(live);
                            live.add(2);
                        })
                        .failure()
                        .message())
                .contains("answered [1] ");
    }

    @Test
    void anOperationThatChangesIsRefused() {
        assertThat(onRegister(gold -> {
                            byte[] buffer = {1};
                            gold.call("ann", write(buffer)).done();
                            buffer[0] = 2;
                        })
                        .failure()
                        .message())
                .endsWith("ann's write([2]) is not what it was at its call. Record a copy.");
    }

    @Test
    void aStateNeedsNoEqualityOfItsOwn() {
        Model<Careless, Integer> swaps =
                Model.of(new Careless(0), (held, next) -> new Effect<>(new Careless(next), held.value));
        for (int answer : List.of(1, 2, 0)) {
            Outcome outcome = on(swaps, gold -> {
                List.of(gold.call("ann", 1), gold.call("bob", 2)).forEach(Operation::done);
                gold.call("ann", 3).answered(answer);
            });
            assertThat(outcome.identity()).isEqualTo(answer == 0 ? INVALID : null);
        }
    }

    @Test
    void statesThatDifferOnlyInOrderAreKeptApart() {
        Model<Set<Integer>, Integer> arrivals = Model.of(new LinkedHashSet<>(), (held, next) -> {
            Set<Integer> more = new LinkedHashSet<>(held);
            more.add(next);
            return new Effect<>(more, more.iterator().next());
        });
        for (int first : List.of(1, 2)) {
            assertThat(on(arrivals, gold -> {
                                List.of(gold.call("ann", 1), gold.call("bob", 2))
                                        .forEach(Operation::done);
                                gold.call("ann", 3).answered(first);
                            })
                            .passed())
                    .isTrue();
        }
    }

    @Test
    void aModelThatChangesItsStateOrThrowsIsToldSo() {
        Model<Careless, Integer> changing =
                Model.of(new Careless(0), (held, added) -> new Effect<>(held, held.value += added));
        Model<Integer, Integer> throwing = Model.of(6, (held, divisor) -> new Effect<>(held / divisor));

        assertThat(on(changing, gold -> gold.call("ann", 5).answered(5))
                        .failure()
                        .message())
                .startsWith("the model of history \"gold\": 5 changed the state that it was given, to Careless[5].");
        Outcome threw = on(throwing, gold -> gold.call("ann", 0).done());
        assertThat(threw.failure().message())
                .startsWith("the model of history \"gold\": it threw on 0 in the state 6: ArithmeticException");
        assertThat(threw.failure().cause()).hasCauseInstanceOf(ArithmeticException.class);
    }

    @Test
    void aMapIsJudgedKeyByKeyAndTheEarliestCulpritIsNamed() {
        Outcome outcome = on(Model.<String, Integer>map(), gold -> {
            gold.call("ann", MapOp.put("a", 1)).done();
            gold.call("ann", MapOp.get("b")).answered(null);
            gold.call("ann", MapOp.compareAndSet("b", null, 2)).answered(true);
            gold.call("ann", MapOp.remove("b")).done();
            gold.call("bob", MapOp.get("b")).answered(2);
            gold.call("bob", MapOp.get("a")).answered(7);
        });

        assertThat(outcome.failure().message())
                .contains("bob's get(\"b\") was answered 2", "allows only null", "for the key \"b\"", "remove(\"b\")")
                .doesNotContain("\"a\"");
    }

    @Test
    void aFailureShrinks() {
        Finding finding = finding("", sim -> {
            History<RegisterOp<Integer>> gold = sim.history("gold", Model.register(0));
            int[] stored = {0};
            sim.explore()
                    .action("write", integers().between(0, 200), value -> {
                        stored[0] = (byte) (int) value;
                        gold.call("ann", write(value)).done();
                    })
                    .action("read", () -> gold.call("bob", read()).answered(stored[0]))
                    .runFor(ofSeconds(2));
        });

        assertThat(finding.identity()).isEqualTo(INVALID);
        assertThat(finding.plan().steps()).hasSize(2);
    }

    @Test
    void pastItsLimitTheVerdictIsUndecidedWhichFails() {
        Finding finding = finding("seeds=1", sim -> {
            History<Integer> gold = sim.history("gold", SUM).stepLimit(50_000);
            for (int bit = 1; bit < 25; bit++) {
                gold.call("ann", 1 << bit);
            }
            gold.call("bob", 0).answered(1);
        });

        assertThat(finding.error())
                .hasMessageContainingAll(
                        "history \"gold\": undecided. 50,000 steps were not enough to check 25 operations, of which 24",
                        "Split the model by key",
                        "stepLimit()");
    }

    @Test
    void anUndecidedHistoryShrinksToAnInvalidOneIfItHidesOne() {
        List<String> reports = new ArrayList<>();
        for (int lastAnswer : List.of(-1, (1 << 20) - 1)) {
            reports.add(finding("seeds=1", sim -> {
                        History<Integer> gold = sim.history("gold", SUM).stepLimit(20_000);
                        int[] sum = {0};
                        sim.explore()
                                .action("add", () -> {
                                    gold.call("player " + sum[0], sum[0] + 1);
                                    sum[0] = 2 * sum[0] + 1;
                                })
                                .when(() -> sum[0] < (1 << 20) - 1)
                                .runFor(ofSeconds(20));
                        gold.call("bob", 0).answered(Math.min(lastAnswer, sum[0]));
                    })
                    .error()
                    .getMessage());
        }

        assertThat(reports.get(0)).contains("not linearizable", "shrunk from 20 steps to 0");
        assertThat(reports.get(1)).contains("undecided", "of which 20 have unknown outcomes");
    }

    @Test
    void aHistoryWithNoAnswerInAnySeedIsNoPass() {
        Trial.Body empty = sim -> sim.history("gold", Model.register(0));
        Trial.Body onlyWrites = sim ->
                sim.history("gold", Model.register(0)).call("ann", write(1)).done();

        for (Trial.Body body : List.of(empty, onlyWrites)) {
            assertThat(finding("seeds=3", body).error())
                    .hasMessageContaining("these histories recorded no answer, so they could not have failed: gold");
        }
        passes("seeds=10", sim -> {
            History<RegisterOp<Integer>> gold = sim.history("gold", Model.register(0));
            if (sim.choose("reads", 0, 1) == 1) {
                gold.call("ann", read()).answered(0);
            }
        });
    }

    @Test
    void whatWouldNeverBeCheckedIsRefused() {
        List<History<RegisterOp<Object>>> kept = new ArrayList<>();
        onRegister(kept::add);

        assertThatThrownBy(() -> kept.get(0).call("ann", read())).hasMessageContaining("would never be checked");
        assertThat(Runs.run(sim -> {
                            sim.history("gold", Model.register(0));
                            sim.history("gold", Model.map());
                        })
                        .failure()
                        .message())
                .contains("There is a history \"gold\" already");
    }

    @Test
    void aLongHistoryIsDrawnAroundItsCulprit() {
        RecordedHistory drawn = onRegister(gold -> {
                    for (int i = 0; i < 5_000; i++) {
                        gold.call("ann", read()).answered(i == 2_500 ? 1 : 0);
                    }
                })
                .recording()
                .histories()
                .get(0);

        assertThat(drawn.bars()).hasSize(2_000).filteredOn(Bar::culprit).hasSize(1);
        assertThat(drawn.leftOut()).isEqualTo(3_000);
    }
}
