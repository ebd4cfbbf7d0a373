package dev.replicheck.testkit.internal.shrink;

import dev.replicheck.testkit.internal.explore.Outcome;
import dev.replicheck.testkit.internal.plan.Plan;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a failing plan down, until no cut that it knows leaves a plan that fails in the same way.
 *
 * <p><b>Passes.</b> Each pass makes one kind of cut, and learns from each run what to try next. They take turns, until
 * all have had one in which nothing changed. A run costs about what it simulates, so the first passes are those that
 * make later runs cheap: they keep one stretch of the exploration, calm the network, and halve their way to the steps
 * that matter, as delta debugging does. Then come times, arguments and noise, each by a search for its threshold. Last
 * are the cuts that change two things at once, which get a plan out of a corner where no single step can go, and a
 * small search for a shorter way to the same failure, as DEMi searches the schedules of a subsequence.
 *
 * <p><b>Every plan is one that could happen.</b> A step whose target is gone or whose moment never comes is dropped, and
 * an argument only takes values that its draw offers. What is kept is never the plan that was tried, but the one that
 * its run reports.
 *
 * <p><b>Looking ahead.</b> A pass is plain code that asks a {@link Cutter} whether a plan still fails, though nothing here
 * runs one. To propose plans, the pass is run again from its start: the answers already heard are given back, and each
 * further question is noted and answered "no". The first such question depends only on what was heard, and the rest are
 * guesses for idle threads. So the number of threads never changes what is tried.
 */
public final class Shrinker {
    private static final List<Cutter.Pass> PASSES = List.of(
            TimeCuts::oneStretch,
            NoiseCuts::calm,
            StepCuts::kinds,
            StepCuts::steps,
            ArgumentCuts::shape,
            NoiseCuts::calm,
            TimeCuts::ends,
            TimeCuts::allGaps,
            StepCuts::otherTriggers,
            StepCuts::blocks,
            NoiseCuts::calmByAiming,
            NoiseCuts::streamsAndWindows,
            ArgumentCuts::likeSteps,
            ArgumentCuts::values,
            TimeCuts::aims,
            TimeCuts::eachGap,
            TimeCuts::ends,
            StepCuts::pairs,
            StepCuts::withAmends,
            TimeCuts::lastThree,
            FaultCuts::oneFault,
            FaultCuts::oneActionAndOneFault,
            FaultCuts::actionsAtOneFault);

    /** The pass that has the word, and the last turn in which the plan changed. Turns count up through all rounds. */
    private record Place(int turn, Cutter.Pass pass, int lastGain) {
        boolean isEnd() {
            return turn > lastGain + PASSES.size();
        }

        Place next(Cutter.@Nullable Pass rest, boolean gained) {
            int gain = gained ? turn : lastGain;
            return rest != null
                    ? new Place(turn, rest, gain)
                    : new Place(turn + 1, PASSES.get((turn + 1) % PASSES.size()), gain);
        }
    }

    private final Cutter cutter;
    private Place place = new Place(0, PASSES.get(0), -1);
    private Outcome best;
    private List<Plan> proposed = List.of();
    private int lookedAhead;

    /**
     * @param failed a replay, since only those know the alternatives to their steps
     * @param earlyEnds whether explorations may be cut short. The caller must see that this is not why a plan fails.
     */
    public Shrinker(Outcome failed, boolean earlyEnds) {
        best = failed;
        cutter = new Cutter(failed, earlyEnds);
    }

    /** Every cut of a failed run, for a framework that does its own shrinking. */
    public static Stream<Plan> candidates(Outcome failed) {
        Shrinker shrinker = new Shrinker(failed, false);
        return Stream.generate(() -> {
                    List<Plan> next = shrinker.propose(1);
                    next.forEach(plan -> shrinker.heard(plan, null));
                    return next;
                })
                .takeWhile(next -> !next.isEmpty())
                .map(next -> next.get(0));
    }

    /** The next plans to run, if none before them fails. There are none when nothing more can go. */
    public List<Plan> propose(int most) {
        if (most > lookedAhead) {
            lookedAhead = most;
            proposed = cutter.collect(most, this::runPasses);
        }
        return proposed.subList(0, Math.min(most, proposed.size()));
    }

    /** Takes the outcome of the first plan proposed, and says whether it is the new best. */
    public boolean heard(Outcome outcome) {
        boolean kept = heard(propose(1).get(0), outcome);
        best = kept ? outcome : best;
        return kept;
    }

    public Outcome best() {
        return best;
    }

    /** What a generator threw when it was asked for other values. */
    public @Nullable Throwable brokenCut() {
        return cutter.thrownByGenerator();
    }

    private boolean heard(Plan plan, @Nullable Outcome outcome) {
        lookedAhead = 0;
        return cutter.answer(plan, outcome);
    }

    @SuppressWarnings("ReferenceEquality") // a gain is a new outcome
    private void runPasses() {
        Place at = place;
        while (!at.isEnd()) {
            Outcome before = cutter.best();
            at = at.next(cutter.run(at.pass()), cutter.best() != before);
            place = cutter.startFromHere() ? at : place;
        }
    }
}
