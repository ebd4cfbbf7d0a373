package dev.replicheck.ci.bench;

import dev.replicheck.ci.zoo.Hunt;
import dev.replicheck.ci.zoo.Hunts;
import dev.replicheck.specs.zoo.ZooBug;
import dev.replicheck.specs.zoo.deep.DeepBugs;
import dev.replicheck.testkit.internal.run.Settings.Strategy;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Time to the first failure with aimed search over that with guided search: the geometric mean on the deep bugs.
 *
 * <p>Aimed search might take days, so it is stopped, and its time until then makes the ratio a lower bound. A guided
 * series that is stopped would make it too high, so its bug then counts as no better than aimed.
 */
final class GuidedVsAimed implements Benchmark {
    private static final int SERIES = 5;
    private static final int WARM_UP_SEEDS = 100;
    private static final double MOST_SECONDS = 40;
    private static final double MOST_TIMES_GUIDED = 25;

    @Override
    public String name() {
        return "guided-vs-aimed";
    }

    @Override
    public double ratio() {
        DeepBugs.all().forEach(bug -> Hunts.warmUp(bug, WARM_UP_SEEDS));
        double logSum = 0;
        for (ZooBug bug : DeepBugs.all()) {
            Hunts guided = hunts(bug, Strategy.GUIDED, MOST_SECONDS, Double.POSITIVE_INFINITY);
            double cap = Math.min(MOST_SECONDS, MOST_TIMES_GUIDED * guided.geometricMeanSeconds());
            Hunts aimed = hunts(bug, Strategy.AIMED, cap, cap);
            double ratio = aimed.geometricMeanSeconds() / guided.geometricMeanSeconds();
            ratio = caughtAll(guided) ? ratio : Math.min(1, ratio);
            logSum += Math.log(ratio);
            System.err.printf(
                    Locale.ROOT,
                    "  %s: guided %s; aimed %s; ratio %s%.1f%n",
                    bug.id(),
                    describe(guided),
                    describe(aimed),
                    caughtAll(guided) && !caughtAll(aimed) ? "over " : "",
                    ratio);
        }
        System.err.printf(
                Locale.ROOT,
                "  Aimed search stops at %.0f times guided's time, or %.0f s. Where it did, the ratio is a lower bound.%n",
                MOST_TIMES_GUIDED,
                MOST_SECONDS);
        return Math.exp(logSum / DeepBugs.all().size());
    }

    /** Begins no further series once they have taken {@code secondsInAll}. */
    private static Hunts hunts(ZooBug bug, Strategy strategy, double secondsEach, double secondsInAll) {
        List<Hunt> hunts = new ArrayList<>();
        while (hunts.size() < SERIES
                && hunts.stream().mapToDouble(Hunt::seconds).sum() < secondsInAll) {
            hunts.add(Hunt.of(bug, false, strategy, hunts.size() + 1, Integer.MAX_VALUE, secondsEach));
        }
        return new Hunts(hunts);
    }

    private static boolean caughtAll(Hunts hunts) {
        return hunts.all().stream().allMatch(Hunt::caught);
    }

    private static String describe(Hunts hunts) {
        return String.format(
                Locale.ROOT,
                "%.2f s (found in %d of %d series, median %,d runs, slowest %.1f s)",
                hunts.geometricMeanSeconds(),
                hunts.caughtWithin(Integer.MAX_VALUE),
                hunts.all().size(),
                hunts.median().seeds(),
                hunts.all().stream().mapToDouble(Hunt::seconds).max().orElseThrow());
    }
}
