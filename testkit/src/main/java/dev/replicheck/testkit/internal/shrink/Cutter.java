package dev.replicheck.testkit.internal.shrink;

import dev.replicheck.testkit.internal.explore.Outcome;
import dev.replicheck.testkit.internal.plan.Argument;
import dev.replicheck.testkit.internal.plan.ListDraw;
import dev.replicheck.testkit.internal.plan.Plan;
import dev.replicheck.testkit.internal.plan.PlannedStep;
import dev.replicheck.testkit.internal.plan.RangeDraw;
import dev.replicheck.testkit.internal.run.RunStopped;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** What a pass works with: the best run so far, the question whether a plan still fails, and searches built on it. */
final class Cutter {
    /** One kind of cut. It is run many times over, so it must depend on nothing but the cutter. */
    interface Pass {
        void run(Cutter cutter);
    }

    /**
     * What came of a plan.
     *
     * @param kept its outcome, if it failed in the same way
     * @param onlyStep its step as it ran, if it had just one
     */
    record Heard(
            @Nullable Outcome kept,
            List<Outcome.Span> explorations,
            @Nullable PlannedStep onlyStep) {
        static final Heard NOTHING = new Heard(null, List.of(), null);
    }

    /** Unwinds a pass that need not, or cannot, be followed further. */
    private static final class Enough extends RuntimeException {
        private static final long serialVersionUID = 1;

        Enough() {
            super(null, null, false, false);
        }
    }

    /** Up to this many items are cut one by one. */
    private static final int FEW = 6;

    private final boolean earlyEnds;
    private final Map<Plan, Heard> tried = new HashMap<>();
    private final Set<Plan> bests = new HashSet<>();
    private final IdentityHashMap<Argument, Map<ValueChange, List<Argument>>> simpler = new IdentityHashMap<>();
    private @Nullable Throwable thrownByGenerator;

    /** The best run when the current pass began, and the answers to its questions since. */
    private Outcome start;

    private final List<Heard> answers = new ArrayList<>();

    private final List<Plan> open = new ArrayList<>();
    private Outcome best;
    private Heard last = Heard.NOTHING;
    private @Nullable Pass rest;
    private int asked;
    private int most;

    Cutter(Outcome failed, boolean earlyEnds) {
        this.earlyEnds = earlyEnds;
        start = failed;
        best = failed;
        bests.add(failed.plan());
    }

    Outcome best() {
        return best;
    }

    boolean mayEndEarly() {
        return earlyEnds;
    }

    /**
     * Says whether a cut of the best run still fails, and if so makes it the best. A cut that cannot be made is null.
     * It is a function so that a question which has been answered costs nothing when the pass is run again.
     */
    boolean keeps(Function<Outcome, @Nullable Plan> cut) {
        last = asked < answers.size() ? answers.get(asked) : ask(cut.apply(best));
        asked++;
        best = Objects.requireNonNullElse(last.kept(), best);
        return last.kept() != null;
    }

    /** What came of the plan last asked about. It is empty if the answer was a guess. */
    Heard last() {
        return last;
    }

    /** Has a long pass go on as another, which is then all that is run again. */
    void continueWith(Pass next) {
        rest = next;
    }

    /** The lowest number above {@code passes} that is kept, by halving. {@code fails} is known to be. */
    static int lowest(int passes, int fails, IntPredicate keeps) {
        int low = passes;
        int high = fails;
        while (high - low > 1) {
            int middle = low + (high - low) / 2;
            if (keeps.test(middle)) {
                high = middle;
            } else {
                low = middle;
            }
        }
        return high;
    }

    /**
     * Removes all the items that can go, from the last to the first, since later things depend on earlier ones. A chunk
     * that cannot go is halved down to the item that is needed. Chunks grow while they go and dwindle while they stay, so
     * 2 items among 500 cost about 20 runs, and 50 among 50 cost little more than 50.
     */
    static void thin(int count, BiPredicate<Integer, Integer> keepsWithout) {
        int undecided = count;
        int chunk = undecided <= FEW ? 1 : 2 * undecided;
        while (undecided > 0) {
            int from = Math.max(0, undecided - chunk);
            chunk = Math.min(chunk, 2 * undecided);
            if (keepsWithout.test(from, undecided)) {
                undecided = from;
                chunk *= 2;
            } else {
                int[] end = {undecided};
                lowest(from, undecided, middle -> {
                    boolean kept = keepsWithout.test(middle, end[0]);
                    end[0] = kept ? middle : end[0];
                    return kept;
                });
                undecided = end[0] - 1;
                chunk = Math.max(1, chunk / 2);
            }
        }
    }

    /** The list without a range, which may lie beyond its end. */
    static <T> List<T> without(List<T> items, int from, int to) {
        List<T> kept = new ArrayList<>(items);
        kept.subList(Math.min(from, kept.size()), Math.min(to, kept.size())).clear();
        return kept;
    }

    /** The simpler values of each part of an argument. */
    Map<ValueChange, List<Argument>> simpler(Argument argument) {
        return simpler.computeIfAbsent(argument, it -> ValueChange.sort(it, fromDraw(it, Argument.Origin::simpler)));
    }

    List<Argument> others(Argument argument) {
        return fromDraw(argument, Argument.Origin::others);
    }

    @Nullable
    Throwable thrownByGenerator() {
        return thrownByGenerator;
    }

    /** Runs passes from the start of the current one, and returns the first plans that they ask about in vain. */
    List<Plan> collect(int wanted, Runnable passes) {
        best = start;
        asked = 0;
        most = wanted;
        open.clear();
        try {
            passes.run();
            return List.copyOf(open);
        } catch (Enough enough) {
            return List.copyOf(open);
        }
    }

    /** Runs a pass, and returns what is left of it. */
    @Nullable
    Pass run(Pass pass) {
        rest = null;
        pass.run(this);
        return rest;
    }

    /** Between two passes, forgets the answers so far, unless some were guesses. Says whether it did. */
    boolean startFromHere() {
        if (open.isEmpty()) {
            start = best;
            answers.clear();
            asked = 0;
            Set<Argument> inUse = Collections.newSetFromMap(new IdentityHashMap<>());
            best.steps().forEach(fired -> inUse.addAll(fired.step().arguments()));
            simpler.keySet().retainAll(inUse);
        }
        return open.isEmpty();
    }

    /** Takes the answer to the first open question, and says whether the plan is kept. No plan is kept twice. */
    boolean answer(Plan plan, @Nullable Outcome outcome) {
        boolean kept =
                outcome != null && Objects.equals(outcome.identity(), start.identity()) && bests.add(outcome.plan());
        Heard heard = outcome == null
                ? Heard.NOTHING
                : new Heard(
                        null,
                        outcome.explorations(),
                        outcome.steps().size() == 1 ? outcome.steps().get(0).step() : null);
        answers.add(kept ? new Heard(outcome, heard.explorations(), heard.onlyStep()) : heard);
        tried.put(plan, heard);
        return kept;
    }

    private Heard ask(@Nullable Plan plan) {
        if (plan == null || bests.contains(plan) || tried.containsKey(plan) || open.contains(plan)) {
            Heard known = tried.getOrDefault(plan, Heard.NOTHING);
            if (open.isEmpty()) {
                answers.add(known);
            }
            return known;
        }
        open.add(plan);
        if (open.size() == most) {
            throw new Enough();
        }
        return Heard.NOTHING;
    }

    /**
     * A generator is the user's code, and may keep state, so it is never called on a guess. After one was stuck, none is
     * waited for again.
     */
    private List<Argument> fromDraw(Argument argument, Function<Argument.Origin, List<Argument>> values) {
        Argument.Origin origin = argument.origin();
        if (origin instanceof RangeDraw || origin instanceof ListDraw) {
            return values.apply(origin);
        }
        if (!open.isEmpty()) {
            throw new Enough();
        }
        try {
            return thrownByGenerator instanceof RunStopped ? List.of() : values.apply(origin);
        } catch (Throwable thrown) {
            thrownByGenerator = thrown;
            return List.of();
        }
    }
}
