package dev.replicheck.testkit.internal.search;

import static java.util.Objects.requireNonNull;

import dev.replicheck.testkit.internal.explore.Outcome;
import dev.replicheck.testkit.internal.explore.Route;
import dev.replicheck.testkit.internal.explore.RouteStep;
import dev.replicheck.testkit.internal.explore.RunSpec;
import dev.replicheck.testkit.internal.explore.Trail;
import dev.replicheck.testkit.internal.run.Failure;
import dev.replicheck.testkit.internal.search.Cells.Cell;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongFunction;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Guided search. A bug behind ten stages, each passed by one run in ten, takes plain seeds ten billion runs. Going on
 * from the furthest stage reached takes a hundred.
 *
 * <p><b>What is new.</b> A run shows its progress on <i>gauges</i>: parts of replicated state, alone and together,
 * pairs and counts of moments and of calls' outcomes, and what the spec names. As with IJON's annotations, each value of
 * a gauge is a goal, and so is each new extreme, but nobody has to write them. The {@link Corpus} has a <i>cell</i> for
 * each value, and like Go-Explore's archive it keeps the quickest way there.
 *
 * <p><b>Where to go on from.</b> It chooses a family of gauges, then a topic such as one field, then a gauge. At each
 * level it favours rare values, and holds the {@link WastedRuns} spent in vain against them. Choosing by levels keeps a field
 * with thousands of meaningless values from drowning one with ten that matter. Last it chooses a cell, by how few runs
 * have been there, as AFLFast favours rare paths. A run to a cell also visits those on the way, so the furthest is the
 * rarest until it has had its turn.
 *
 * <p><b>How.</b> Runs are deterministic, so taking the same steps again returns to the cell, and no snapshot is needed.
 * From there new steps are drawn. Often the way is changed first, by a {@link Mutation}. As in Zest, what is changed is
 * the draws behind the arguments, so each run is one that the spec allows.
 *
 * <p><b>Scouts.</b> Most of these runs end their exploration soon after the cell, which costs far less. They make all
 * checks, but a spec may count on its full time. So a scout that fails is run again at full length, and only that counts.
 *
 * <p><b>Plain seeds</b> come first, since they find shallow bugs as soon as anything does, and they keep a share. A
 * search that goes on from a corpus has had that opening.
 *
 * <p><b>Threads.</b> A run is decided a fixed number of runs before its turn, from the outcomes heard until then. So
 * that many can go side by side, and their number changes nothing. The lead grows as the search ages and news gets rare.
 */
final class Guide {
    private static final int OPENING_SEEDS = 16;
    private static final double LEAST_SHARE_OF_SEEDS = 0.15;
    private static final int SHORTEST_LEAD = 4;
    private static final int LONGEST_LEAD = 64;
    private static final int RUNS_PER_STEP_OF_LEAD = 128;
    private static final int VISITS_TO_HALF_BOLDNESS = 12;
    private static final int MOST_FALSE_ALARMS = 8;
    private static final double BY_THE_SOONEST = 0.65;

    /**
     * A run that has been decided.
     *
     * @param from the cell that it goes on from, and {@code way} the steps that had led there
     * @param stored whether it is from the corpus of an earlier search
     */
    private record Decided(Attempt attempt, @Nullable Cell from, List<RouteStep> way, boolean stored) {}

    private final LongFunction<Attempt> seeds;
    private final RandomGenerator random;
    private final @Nullable CorpusFile file;
    private final Deque<RunSpec> stored = new ArrayDeque<>();
    private final Corpus corpus = new Corpus();
    private final List<Decided> decided = new ArrayList<>();
    private final int earlierRuns;
    private long heard;
    private long seedsTaken;
    private int staleRoutes;
    private int falseAlarms;
    private boolean confirming;

    /** {@code seeds} gives the series by index. {@code file} keeps the corpus between searches. */
    Guide(LongFunction<Attempt> seeds, long seed, @Nullable CorpusFile file) {
        this.seeds = seeds;
        this.file = file;
        random = new SplittableRandom(seed);
        if (file != null) {
            stored.addAll(file.read());
        }
        earlierRuns = stored.isEmpty() ? 0 : OPENING_SEEDS + stored.size();
        decide();
    }

    /** How many runs have been decided and not yet heard of. */
    int ready() {
        return decided.size();
    }

    Attempt attempt(int index) {
        return decided.get(index).attempt();
    }

    /** If this is the failure of a scout, puts the same run at full length in its place, and says so. */
    boolean doubts(Outcome outcome) {
        Route route = outcome.spec().route();
        Failure failure = outcome.failure();
        if (route == null || !route.scouts() || failure == null || failure.endsTheSearch()) {
            return false;
        }
        Decided run = decided.get(0);
        Attempt inFull = new Attempt(run.attempt().label() + " in full", inFull(outcome.spec()));
        decided.set(0, new Decided(inFull, run.from(), run.way(), run.stored()));
        confirming = true;
        return true;
    }

    /** Takes the outcome of the first run that is ready. */
    void heard(Outcome outcome) {
        Decided run = decided.remove(0);
        heard++;
        falseAlarms += confirming && outcome.failure() == null ? 1 : 0;
        confirming = false;
        Cell from = run.from();
        long visitsBefore = from == null ? 0 : from.visits;
        Trail trail = outcome.trail();
        if (trail != null && trail.stale() && run.stored()) {
            staleRoutes++;
        } else if (trail != null && outcome.passed() && !trail.steps().isEmpty()) {
            // What goes on from a failure would only fail again.
            int inherited = inCommon(run.way(), trail.steps());
            corpus.add(trail.gauges(), new Cells.Arrival(outcome.spec().plan().seed(), trail.steps(), inherited, from));
        }
        if (from != null && from.visits == visitsBefore) {
            from.visits++;
        }
        decide();
    }

    /** Stored routes that have not had their turn are kept too. */
    void save() {
        if (file != null) {
            List<RunSpec> untried = new ArrayList<>();
            decided.stream()
                    .filter(Decided::stored)
                    .forEach(it -> untried.add(it.attempt().spec()));
            untried.addAll(stored);
            List<RunSpec> best = corpus.best(CorpusFile.MOST_ROUTES / 2).stream()
                    .map(Visit::again)
                    .toList();
            file.write(List.of(best, untried), staleRoutes);
        }
    }

    private void decide() {
        while (decided.size() < Math.min(LONGEST_LEAD, SHORTEST_LEAD + heard / RUNS_PER_STEP_OF_LEAD)) {
            decided.add(next(heard + decided.size() + 1));
        }
    }

    private Decided next(long number) {
        String label = "guided run " + number;
        if (number % 2 == 0 && !stored.isEmpty()) {
            return new Decided(new Attempt(label, stored.remove()), null, List.of(), true);
        }
        boolean plain =
                random.nextDouble() < Math.max(LEAST_SHARE_OF_SEEDS, (double) OPENING_SEEDS / (number + earlierRuns));
        Cell cell = plain ? null : corpus.choose(random);
        if (cell == null) {
            return new Decided(seeds.apply(seedsTaken++), null, List.of(), false);
        }
        Visit visit = wayTo(cell);
        double boldness = (double) cell.visits / (cell.visits + VISITS_TO_HALF_BOLDNESS);
        RunSpec spec = new Mutation(visit, random).make(boldness, () -> wayTo(requireNonNull(corpus.choose(random))));
        // Some specs need all their time, and would have every scout run twice.
        boolean scoutsMislead = falseAlarms > MOST_FALSE_ALARMS + heard / 16;
        return new Decided(new Attempt(label, scoutsMislead ? inFull(spec) : spec), cell, visit.steps(), false);
    }

    private Visit wayTo(Cell cell) {
        return cell.newest == null || random.nextDouble() < BY_THE_SOONEST ? requireNonNull(cell.soonest) : cell.newest;
    }

    private static RunSpec inFull(RunSpec spec) {
        return RunSpec.following(
                spec.plan().seed(), requireNonNull(spec.route()).inFull());
    }

    private static int inCommon(List<RouteStep> one, List<RouteStep> other) {
        int count = 0;
        while (count < Math.min(one.size(), other.size()) && one.get(count).equals(other.get(count))) {
            count++;
        }
        return count;
    }
}
