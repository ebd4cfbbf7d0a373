package dev.replicheck.ci.bench;

import dev.replicheck.ci.zoo.Hunt;
import dev.replicheck.ci.zoo.Hunts;
import dev.replicheck.specs.zoo.ZooBug;
import dev.replicheck.specs.zoo.rare.RareBugs;
import dev.replicheck.testkit.internal.run.Settings;
import java.util.Locale;

/** Time to the first failure with uniformly random steps over that with aimed ones: the geometric mean on the rare bugs. */
final class AimedVsUniform implements Benchmark {
    private static final int SERIES = 5;
    private static final int WARM_UP_SEEDS = 100;

    @Override
    public String name() {
        return "aimed-vs-uniform";
    }

    @Override
    public double ratio() {

        RareBugs.all().forEach(bug -> Hunts.warmUp(bug, WARM_UP_SEEDS));
        double logSum = 0;
        for (ZooBug bug : RareBugs.all()) {
            Hunts aimed = Hunts.of(bug, Settings.Strategy.AIMED, SERIES, Hunt.CAP);
            Hunts uniform = Hunts.of(bug, Settings.Strategy.UNIFORM, SERIES, Hunt.CAP);
            logSum += Math.log(uniform.geometricMeanSeconds() / aimed.geometricMeanSeconds());
            System.err.printf(
                    Locale.ROOT,
                    "  %s: aimed %.2f s (found in %d of %d series), uniform %.2f s (in %d)%n",
                    bug.id(),
                    aimed.geometricMeanSeconds(),
                    aimed.caughtWithin(Hunt.CAP),
                    SERIES,
                    uniform.geometricMeanSeconds(),
                    uniform.caughtWithin(Hunt.CAP));
        }
        System.err.printf(
                Locale.ROOT,
                "  A series stops at %,d seeds. Where only uniform ones did, the ratio is a lower bound.%n",
                Hunt.CAP);
        return Math.exp(logSum / RareBugs.all().size());
    }
}
