package dev.replicheck.testkit.internal.history;

import static dev.replicheck.testkit.internal.history.HistoryEntry.NEVER;
import static java.util.Comparator.comparingLong;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.testkit.history.Effect;
import dev.replicheck.testkit.history.Model;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.statistics.Statistics;

/** The checker against the definition: every order of every choice of operations, with no key split and no memory. */
class BruteForceTest {
    enum Kind {
        READ,
        WRITE,
        CAS,
        ADD,
        SWAP
    }

    record Op(Kind kind, int key, int a, int b) {}

    /** An operation, when it is called, how long after that it takes effect and returns, and what goes wrong with it. */
    record Sketch(Op op, int called, int toEffect, int toReturn, int fate) {}

    private static final Model<Integer, Op> MODEL =
            Model.of(0, BruteForceTest::apply).splitBy(Op::key);

    private static Effect<Integer> apply(Integer held, Op op) {
        return switch (op.kind()) {
            case READ -> new Effect<>(held, held);
            case WRITE -> new Effect<>(op.a(), 0);
            case CAS -> held == op.a() ? new Effect<>(op.b(), 1) : new Effect<>(held, 0);
            case ADD -> new Effect<>((held + op.a()) % 4, 0);
            case SWAP -> new Effect<>(op.a(), held);
        };
    }

    @Provide
    Arbitrary<List<Sketch>> sketches() {
        Arbitrary<Op> ops = Combinators.combine(
                        Arbitraries.of(Kind.class), Arbitraries.of(0, 0, 0, 1), upTo(2), upTo(2))
                .as(Op::new);
        return Combinators.combine(ops, upTo(12), upTo(4), upTo(4), upTo(9))
                .as(Sketch::new)
                .list()
                .ofMinSize(3)
                .ofMaxSize(8);
    }

    @Property(tries = 3_000, seed = "12")
    void theVerdictTheCulpritAndWhatWasAllowedAgree(@ForAll("sketches") List<Sketch> sketches) {
        List<HistoryEntry<Op>> history = play(sketches);
        HistoryVerdict<Op> verdict = new Linearizability<>(MODEL, Linearizability.DEFAULT_STEPS).check(history);

        HistoryEntry<Op> culprit = history.stream()
                .filter(entry -> entry.returned() != NEVER)
                .sorted(comparingLong(HistoryEntry::returned))
                .filter(entry -> !canOrder(until(entry, entry.answer(), history), new int[2]))
                .findFirst()
                .orElse(null);
        Statistics.collect(culprit == null);
        Statistics.coverage(seen -> {
            seen.check(true).percentage(share -> share > 25);
            seen.check(false).percentage(share -> share > 25);
        });
        assertThat(verdict instanceof HistoryVerdict.Valid).isEqualTo(canOrder(history, new int[2]));
        if (culprit != null) {
            Set<String> allowed = new TreeSet<>();
            IntStream.range(0, 4)
                    .filter(answer -> canOrder(until(culprit, Answer.of(answer), history), new int[2]))
                    .forEach(answer -> allowed.add("" + answer));
            assertThat(verdict).isInstanceOfSatisfying(HistoryVerdict.Invalid.class, invalid -> {
                assertThat(invalid.culprit()).isEqualTo(culprit);
                assertThat(VerdictText.allowed(invalid)).isEqualTo(String.join(" or ", allowed));
            });
        }
    }

    private static Arbitrary<Integer> upTo(int most) {
        return Arbitraries.of(IntStream.rangeClosed(0, most).boxed().toList());
    }

    /** Runs the sketches on a true system, which then loses some operations and replies, and garbles others. */
    private static List<HistoryEntry<Op>> play(List<Sketch> sketches) {
        List<HistoryEntry<Op>> history = new ArrayList<>();
        int[] held = new int[2];
        for (Sketch it : sketches.stream()
                .sorted(comparingLong(sketch -> sketch.called() + sketch.toEffect()))
                .toList()) {
            Effect<Integer> effect = apply(held[it.op().key()], it.op());
            if (it.fate() != 0 && it.fate() != 3) {
                held[it.op().key()] = effect.state();
            }
            int answer = ((Integer) effect.answer() + (it.fate() == 4 ? 1 : 0)) % 4;
            long called = 100L * it.called() + history.size();
            long returned = called + 100L * (it.toEffect() + it.toReturn()) + 50;
            history.add(
                    it.fate() < 3
                            ? new HistoryEntry<>("client " + it.called() % 3, it.op(), called, NEVER, null)
                            : new HistoryEntry<>(
                                    "client " + it.called() % 3,
                                    it.op(),
                                    called,
                                    returned,
                                    it.fate() == 5 ? null : Answer.of(answer)));
        }
        return history;
    }

    /** What was known when an operation returned, had it been given this answer. */
    private static List<HistoryEntry<Op>> until(HistoryEntry<Op> last, Answer answer, List<HistoryEntry<Op>> history) {
        List<HistoryEntry<Op>> known = new ArrayList<>();
        known.add(new HistoryEntry<>(last.client(), last.operation(), last.called(), last.returned(), answer));
        for (HistoryEntry<Op> it : history) {
            if (it.returned() < last.returned()) {
                known.add(it);
            } else if (it.returned() > last.returned() && it.called() < last.returned()) {
                known.add(new HistoryEntry<>(it.client(), it.operation(), it.called(), NEVER, null));
            }
        }
        return known;
    }

    private static boolean canOrder(List<HistoryEntry<Op>> left, int[] held) {
        long firstReturn = left.stream().mapToLong(HistoryEntry::returned).min().orElse(NEVER);
        if (firstReturn == NEVER) {
            return true;
        }
        for (HistoryEntry<Op> next : left) {
            Effect<Integer> effect = apply(held[next.operation().key()], next.operation());
            if (next.called() < firstReturn
                    && (next.answer() == null || next.answer().text().equals("" + effect.answer()))) {
                List<HistoryEntry<Op>> rest = new ArrayList<>(left);
                rest.remove(next);
                int[] after = Arrays.copyOf(held, held.length);
                after[next.operation().key()] = effect.state();
                if (canOrder(rest, after)) {
                    return true;
                }
            }
        }
        return false;
    }
}
