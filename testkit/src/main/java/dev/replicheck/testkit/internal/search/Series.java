package dev.replicheck.testkit.internal.search;

import dev.replicheck.simnet.internal.OutsideSimulation;
import dev.replicheck.testkit.internal.plan.Seeds;
import dev.replicheck.testkit.internal.report.TestId;
import dev.replicheck.testkit.internal.run.Settings;
import dev.replicheck.testkit.internal.run.Shard;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.UUID;

/** The seeds that a test runs, and when they end. */
final class Series {
    private static final int DEFAULT_SEEDS = 100;

    private final TestId test;
    private final Settings settings;
    private final String name;
    private final Shard shard;
    private final long length;
    private final long skipped;
    private long taken;

    /** {@code declaredSeeds} is what the test asks for. It yields to a setting, and to a budget. */
    Series(TestId test, Settings settings, OptionalInt declaredSeeds) {
        this.test = test;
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
    }

    /** How many seeds have been handed out. */
    long taken() {
        return taken;
    }

    OptionalLong next(long wallNanos) {
        boolean single = settings.has(Settings.SEED) || settings.onLoopback();
        boolean outOfTime = wallNanos >= settings.find(Settings.BUDGET).orElse(Long.MAX_VALUE);
        if ((taken > 0 && (single || outOfTime)) || (!single && shard.index(skipped + taken) >= length)) {
            return OptionalLong.empty();
        }
        long index = shard.index(skipped + taken++);
        return OptionalLong.of(settings.find(Settings.SEED).orElseGet(() -> Seeds.of(test.name(), name, index)));
    }

    /** Whether these runs are all that the test will get, so that what they missed was really missed. */
    boolean isWhole() {
        return !settings.has(Settings.SEED)
                && !settings.onLoopback()
                && shard.equals(Shard.WHOLE)
                && skipped == 0
                && settings.strategy() != Settings.Strategy.CALM;
    }

    @OutsideSimulation("the user asked for new seeds, and a failure prints its own")
    private static String randomName() {
        return UUID.randomUUID().toString();
    }
}
