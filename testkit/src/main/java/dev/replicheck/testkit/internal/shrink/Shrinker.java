package dev.replicheck.testkit.internal.shrink;

import dev.replicheck.testkit.internal.explore.Outcome;
import dev.replicheck.testkit.internal.plan.Plan;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tries each kind of cut in turn, keeps those that fail in the same way, and goes round until none does. */
public final class Shrinker {
    /** A kind of cut: the plans that it would make of a failed run, boldest first. */
    interface Cut extends Function<Outcome, Stream<Plan>> {}

    private static final List<Cut> CUTS = Stream.of(
                    List.<Cut>of(NoiseCuts::calm),
                    StepCuts.ALL,
                    List.<Cut>of(DetailCuts::plainTriggers, DetailCuts::shape, NoiseCuts::calm),
                    NoiseCuts.PARTIAL,
                    List.<Cut>of(DetailCuts::arguments, DetailCuts::idleAims, DetailCuts::moments, DetailCuts::times))
            .flatMap(List::stream)
            .toList();

    private final int budget;
    private final Set<Plan> tried = new HashSet<>();
    private Outcome best;
    private int runs;
    private int cut;
    private int candidate;
    private boolean improved;
    private boolean exhausted;

    /** {@code failed} is a replay, since only those know the alternatives to their steps. */
    public Shrinker(Outcome failed, int budget) {
        this.best = failed;
        this.budget = budget;
        tried.add(failed.plan());
    }

    /** Every cut of a failed run, for a framework that does its own shrinking. */
    public static Stream<Plan> candidates(Outcome failed) {
        return CUTS.stream().flatMap(cut -> cut.apply(failed));
    }

    /** The next plan to run, or null when there is none or the budget is spent. */
    public @Nullable Plan next() {
        while (cut < CUTS.size() || startAnotherRound()) {
            Iterator<Plan> plans = CUTS.get(cut).apply(best).skip(candidate).iterator();
            while (plans.hasNext()) {
                Plan plan = plans.next();
                if (!tried.contains(plan)) {
                    exhausted = runs == budget;
                    if (exhausted) {
                        return null;
                    }
                    tried.add(plan);
                    runs++;
                    return plan;
                }
                candidate++;
            }
            cut++;
            candidate = 0;
        }
        return null;
    }

    /** Takes the outcome of the plan that {@link #next} gave. */
    public void heard(Outcome outcome) {
        if (Objects.equals(outcome.identity(), best.identity())) {
            // The cursor stays: what now stands at its place is the next thing to cut.
            best = outcome;
            improved = true;
            tried.add(outcome.plan());
        } else {
            candidate++;
        }
    }

    public Outcome best() {
        return best;
    }

    public int runs() {
        return runs;
    }

    /** Whether it stopped with cuts left to try. */
    public boolean ranOutOfBudget() {
        return exhausted;
    }

    private boolean startAnotherRound() {
        boolean worthIt = improved;
        improved = false;
        if (worthIt) {
            cut = 0;
        }
        return worthIt;
    }
}
