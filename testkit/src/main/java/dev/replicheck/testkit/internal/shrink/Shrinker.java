package dev.replicheck.testkit.internal.shrink;

import dev.replicheck.testkit.internal.explore.Outcome;
import dev.replicheck.testkit.internal.plan.Plan;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tries each kind of cut in turn, keeps those that fail in the same way, and goes round until none does.
 *
 * <p>A cursor walks over the plans that the cuts make of the best run. It may walk ahead of the outcomes, on the guess
 * that none of those plans will fail. When one does, it becomes the best, the guesses are dropped, and the cursor goes
 * back to that plan's place, where the next thing to cut now stands. So looking ahead never changes what is tried.
 */
public final class Shrinker {
    /** A kind of cut: the plans that it would make of a failed run, boldest first. */
    interface Cut extends Function<Outcome, Stream<Plan>> {}

    /** A plan, and where the cursor found it. */
    private record Candidate(Plan plan, int cut, int place) {}

    private static final List<Cut> CUTS = Stream.of(
                    List.<Cut>of(NoiseCuts::calm),
                    StepCuts.ALL,
                    List.<Cut>of(DetailCuts::plainTriggers, DetailCuts::shape, NoiseCuts::calm),
                    NoiseCuts.PARTIAL,
                    List.<Cut>of(DetailCuts::arguments, DetailCuts::idleAims, DetailCuts::moments, DetailCuts::times))
            .flatMap(List::stream)
            .toList();

    private final Set<Plan> seen = new HashSet<>();
    private final Deque<Candidate> ahead = new ArrayDeque<>();
    private Outcome best;
    private int cut;
    private int place;
    private @Nullable Iterator<Plan> plansOfCut;
    private boolean improvedThisRound;
    private @Nullable Throwable brokenCut;

    /** {@code failed} is a replay, since only those know the alternatives to their steps. */
    public Shrinker(Outcome failed) {
        best = failed;
        seen.add(failed.plan());
    }

    /** Every cut of a failed run, for a framework that does its own shrinking. */
    public static Stream<Plan> candidates(Outcome failed) {
        return Stream.generate(new Shrinker(failed)::advance)
                .takeWhile(Objects::nonNull)
                .map(Candidate::plan);
    }

    /** The next plans to run, if none before them fails. There are none when nothing more can go. */
    public List<Plan> propose(int most) {
        while (ahead.size() < most) {
            Candidate next = advance();
            if (next == null) {
                break;
            }
            ahead.add(next);
        }
        return ahead.stream().limit(most).map(Candidate::plan).toList();
    }

    /** Takes the outcome of the first plan proposed, and says whether it is the new best. */
    public boolean heard(Outcome outcome) {
        Candidate tried = ahead.remove();
        if (!Objects.equals(outcome.identity(), best.identity())) {
            return false;
        }
        ahead.forEach(guess -> seen.remove(guess.plan()));
        ahead.clear();
        seen.add(outcome.plan());
        best = outcome;
        cut = tried.cut();
        place = tried.place();
        plansOfCut = null;
        improvedThisRound = true;
        brokenCut = null;
        return true;
    }

    public Outcome best() {
        return best;
    }

    /** What was thrown when a cut of the best run was made, as by a generator that was asked for simpler values. */
    public @Nullable Throwable brokenCut() {
        return brokenCut;
    }

    private @Nullable Candidate advance() {
        while (cut < CUTS.size() || startAnotherRound()) {
            try {
                if (plansOfCut == null) {
                    plansOfCut = CUTS.get(cut).apply(best).skip(place).iterator();
                }
                while (plansOfCut.hasNext()) {
                    Candidate next = new Candidate(plansOfCut.next(), cut, place++);
                    if (seen.add(next.plan())) {
                        return next;
                    }
                }
            } catch (Throwable thrown) {
                brokenCut = thrown;
            }
            cut++;
            place = 0;
            plansOfCut = null;
        }
        return null;
    }

    private boolean startAnotherRound() {
        boolean worthIt = improvedThisRound;
        improvedThisRound = false;
        if (worthIt) {
            cut = 0;
        }
        return worthIt;
    }
}
