package dev.replicheck.ci.zoo;

import dev.replicheck.specs.zoo.ZooBug;
import dev.replicheck.testkit.internal.run.Settings;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Hunts for one bug in several series. */
public record Hunts(List<Hunt> all) {
    public static Hunts of(ZooBug bug, Settings.Strategy strategy, int series, int cap) {
        return new Hunts(IntStream.rangeClosed(1, series)
                .mapToObj(it -> Hunt.of(bug, false, strategy, it, cap))
                .toList());
    }

    /** Runs the fixed twin for a while, so that no hunt pays for class loading and compiling. */
    public static void warmUp(ZooBug bug, int seeds) {
        Hunt.of(bug, true, Settings.Strategy.AIMED, 0, seeds / 4);
        Hunt.of(bug, true, Settings.Strategy.UNIFORM, 0, seeds / 4);
        Hunt.of(bug, true, Settings.Strategy.GUIDED, 0, seeds / 2);
    }

    public long caughtWithin(int seeds) {
        return all.stream()
                .filter(hunt -> hunt.caught() && hunt.seeds() <= seeds)
                .count();
    }

    /** The upper median. It is a lower bound if that hunt gave up. */
    public Hunt median() {
        int middle = all.size() / 2;
        Hunt bySeeds = all.stream()
                .sorted(Comparator.comparingInt(Hunt::seeds))
                .toList()
                .get(middle);
        double seconds = all.stream().mapToDouble(Hunt::seconds).sorted().toArray()[middle];
        return new Hunt(bySeeds.failed(), bySeeds.seeds(), seconds);
    }

    public double geometricMeanSeconds() {
        return Math.exp(all.stream()
                .mapToDouble(hunt -> Math.log(hunt.seconds()))
                .average()
                .orElseThrow());
    }
}
