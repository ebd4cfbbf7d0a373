package dev.replicheck.testkit.internal.search;

import dev.replicheck.simnet.internal.OutsideSimulation;
import dev.replicheck.testkit.internal.explore.Outcome;
import dev.replicheck.testkit.internal.explore.RunSpec;
import dev.replicheck.testkit.internal.plan.Plan;
import dev.replicheck.testkit.internal.plan.Seeds;
import dev.replicheck.testkit.internal.report.TestId;
import dev.replicheck.testkit.internal.run.Settings;
import dev.replicheck.testkit.internal.run.Shard;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The seeds that a test runs, and when they end. A {@link Guide} may put runs of its own among them. */
public final class SeedSeries implements Proposer {
    private static final int DEFAULT_SEEDS = 100;

    private final String seedName;
    private final Settings settings;
    private final String name;
    private final Shard shard;
    private final long length;
    private final long skipped;
    private final Stopwatch stopwatch;
    private final @Nullable Guide guide;
    private long taken;
    private boolean outOfTime;

    /** {@code declaredSeeds} is what the test asks for. It yields to a setting, and to a budget. */
    public SeedSeries(
            TestId test, Settings settings, OptionalInt declaredSeeds, Stopwatch stopwatch, Consumer<String> notes) {
        this.stopwatch = stopwatch;
        seedName = test.anyVariant().name();
        this.settings = settings;
        name = settings.find(Settings.SERIES)
                .map(text -> text.equals("random") ? randomName() : text)
                .orElse("");
        shard = settings.find(Settings.SHARD).orElse(Shard.WHOLE);
        int skip = settings.find(Settings.SKIP).orElse(0);
        // How many of this shard's seeds stand among the first that are to be skipped.
        skipped = ((long) skip + shard.count() - shard.number()) / shard.count();
        length = settings.find(Settings.SEEDS)
                .map(Integer::longValue)
                .orElse(settings.has(Settings.BUDGET) ? Long.MAX_VALUE : declaredSeeds.orElse(DEFAULT_SEEDS));
        if (skip > 0 && skip >= length && !settings.has(Settings.SEED) && !settings.has(Settings.REPLAY)) {
            throw new IllegalArgumentException("replicheck.skip is " + skip + ", which leaves none of the " + length
                    + " seeds. For the next " + length + ", set replicheck.seeds to " + (skip + length) + ".");
        }
        guide = settings.strategy() == Settings.Strategy.GUIDED && !isSingle() && !settings.has(Settings.REPLAY)
                ? new Guide(this::seed, seedAt(-1 - shard.index(skipped)), CorpusFile.of(test, settings, notes))
                : null;
    }

    /** How many seeds have run. */
    public long taken() {
        return taken;
    }

    @Override
    public List<Attempt> propose(int most) {
        boolean single = isSingle();
        List<Attempt> batch = new ArrayList<>();
        // The first seed goes alone, since it may turn out that the test is a sweep or has a plan of its own.
        long end = single || taken == 0 ? Math.min(1, taken + most) : taken + most;
        end = guide == null ? end : Math.min(end, taken + guide.ready());
        for (long nth = taken; nth < end && !outOfTime && (single || shard.index(skipped + nth) < length); nth++) {
            batch.add(guide == null ? seed(nth) : guide.attempt((int) (nth - taken)));
        }
        return batch;
    }

    /** Whether the first run proposed must be run again in another form, and this outcome of it not be heard. */
    public boolean doubts(Outcome outcome) {
        return guide != null && guide.doubts(outcome);
    }

    @Override
    public void heard(Outcome outcome) {
        if (guide != null) {
            guide.heard(outcome);
        }
        taken++;
        outOfTime = stopwatch.nanos() >= settings.find(Settings.BUDGET).orElse(Long.MAX_VALUE);
    }

    /** Whether these runs are all that the test will get, so that what they missed was really missed. */
    boolean isWhole() {
        return !isSingle()
                && shard.equals(Shard.WHOLE)
                && skipped == 0
                && settings.strategy() != Settings.Strategy.CALM;
    }

    /** Keeps what a guided search has learned, if there is a place for it. */
    void end() {
        if (guide != null) {
            guide.save();
        }
    }

    private boolean isSingle() {
        return settings.has(Settings.SEED) || settings.onLoopback();
    }

    private Attempt seed(long nth) {
        long seed = settings.find(Settings.SEED).orElse(seedAt(shard.index(skipped + nth)));
        Plan plan = Plan.of(seed);
        RunSpec spec = RunSpec.generating(settings.strategy() == Settings.Strategy.CALM ? plan.calm() : plan);
        return new Attempt("seed " + Seeds.format(seed), settings.onLoopback() ? spec.recorded() : spec);
    }

    private long seedAt(long index) {
        return Seeds.of(seedName, name, index);
    }

    @OutsideSimulation("the user asked for new seeds, and a failure prints its own")
    private static String randomName() {
        return UUID.randomUUID().toString();
    }
}
