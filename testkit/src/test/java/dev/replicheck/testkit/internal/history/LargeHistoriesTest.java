package dev.replicheck.testkit.internal.history;

import static dev.replicheck.testkit.internal.history.HistoryEntry.NEVER;
import static java.util.Comparator.comparingLong;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.testkit.history.Effect;
import dev.replicheck.testkit.history.Model;
import dev.replicheck.testkit.history.RegisterOp;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Histories of the sizes that simulations make are decided within the default limit. */
class LargeHistoriesTest {
    private static final Model<?, RegisterOp<Integer>> REGISTER = Model.register(0);

    /** An operation adds its number, and 0 reads. */
    private static final Model<Integer, Integer> COUNTER =
            Model.of(0, (sum, added) -> new Effect<>(sum + added, added == 0 ? sum : null));

    @Test
    void aLongHistoryNeedsNoDeepStack() {
        assertThat(check(REGISTER, play(REGISTER, 10_000, 0, random -> access(random, 5))))
                .isInstanceOf(HistoryVerdict.Valid.class);
    }

    @Test
    void hundredsOfUnknownWritesAreCheap() {
        assertThat(check(REGISTER, play(REGISTER, 1_000, 30, random -> access(random, 1_000_000))))
                .isInstanceOf(HistoryVerdict.Valid.class);
        assertThat(check(REGISTER, play(REGISTER, 1_000, 30, random -> access(random, 5))))
                .isInstanceOf(HistoryVerdict.Valid.class);
    }

    @Test
    void aWrongAnswerIsFoundBehindThem() {
        for (int values : List.of(1_000_000, 5)) {
            List<HistoryEntry<RegisterOp<Integer>>> history = play(REGISTER, 250, 30, random -> access(random, values));
            assertFindsWrongRead(REGISTER, history, RegisterOp.read());
        }
    }

    @Test
    void equalUnknownOutcomesCountAsOneKind() {
        List<HistoryEntry<Integer>> history = play(COUNTER, 250, 30, random -> random.nextInt(2));

        assertThat(check(COUNTER, history)).isInstanceOf(HistoryVerdict.Valid.class);
        assertFindsWrongRead(COUNTER, history, 0);
    }

    @Test
    void unknownOutcomesThatAddUpDoNotHideAnOrder() {
        assertThat(check(COUNTER, play(COUNTER, 250, 20, random -> random.nextBoolean() ? 0 : random.nextInt(1, 20))))
                .isInstanceOf(HistoryVerdict.Valid.class);
    }

    /** As when a worker pauses, or a link breaks: each client's calls pile up, and run in order or are lost in a row. */
    @Test
    void callsThatPileUpBehindAFaultAreCheap() {
        Random random = new Random(7);
        List<HistoryEntry<Integer>> history = new ArrayList<>();
        int sum = 0;
        for (int i = 0; i < 240; i++) {
            String client = random.nextBoolean() ? "ann" : "bob";
            int added = i % 10 == 9 ? 0 : random.nextInt(1, 100);
            boolean lost = i < 120 && client.equals("ann");
            long returned = i < 120 ? NEVER : 1_000 + i + (client.equals("ann") ? 500 : 0);
            history.add(new HistoryEntry<>(client, added, i, returned, i < 120 || added > 0 ? null : Answer.of(sum)));
            sum += lost ? 0 : added;
        }

        assertThat(check(COUNTER, history)).isInstanceOf(HistoryVerdict.Valid.class);
    }

    @Test
    void readsThatOverlapCauseNoBranches() {
        List<HistoryEntry<RegisterOp<Integer>>> history = new ArrayList<>();
        for (int i = 0; i < 200; i++) {
            history.add(new HistoryEntry<>("ann", RegisterOp.read(), i, 1_000 + i, Answer.of(i % 2)));
        }
        history.add(new HistoryEntry<>("ann", RegisterOp.write(1), 500, 501, null));

        assertFindsWrongRead(REGISTER, history, RegisterOp.read());
    }

    private static <O> void assertFindsWrongRead(Model<?, O> model, List<HistoryEntry<O>> history, O read) {
        HistoryEntry<O> wrong = new HistoryEntry<>("ann", read, 10_000_000, 10_000_001, Answer.of(-1));
        history.add(wrong);
        HistoryVerdict.Invalid<O> verdict = (HistoryVerdict.Invalid<O>) check(model, history);
        assertThat(verdict.culprit()).isEqualTo(wrong);
        assertThat(verdict.allowed()).isNotEmpty();
    }

    private static RegisterOp<Integer> access(Random random, int values) {
        return random.nextBoolean() ? RegisterOp.read() : RegisterOp.write(random.nextInt(values));
    }

    /** A true history with about four operations under way. Half of those with unknown outcomes take effect. */
    private static <S, O> List<HistoryEntry<O>> play(
            Model<S, O> model, int length, int percentUnknown, Function<Random, O> operations) {
        Random random = new Random(7);
        List<HistoryEntry<O>> history = new ArrayList<>();
        S state = model.initial();
        for (long now = 100; history.size() < length; now += 10) {
            O operation = operations.apply(random);
            Effect<S> effect = model.apply(state, operation);
            boolean unknown = random.nextInt(100) < percentUnknown;
            state = unknown && random.nextBoolean() ? state : effect.state();
            history.add(new HistoryEntry<>(
                    "client " + random.nextInt(4),
                    operation,
                    now - random.nextInt(40),
                    unknown ? NEVER : now + random.nextInt(40),
                    unknown ? null : Answer.of(effect.answer())));
        }
        history.sort(comparingLong(HistoryEntry::called));
        return history;
    }

    private static <O> HistoryVerdict<O> check(Model<?, O> model, List<HistoryEntry<O>> history) {
        HistoryVerdict<O> verdict = new Linearizability<>(model, Linearizability.DEFAULT_STEPS).check(history);
        assertThat(verdict.getClass()).isNotEqualTo(HistoryVerdict.Undecided.class);
        return verdict;
    }
}
