package dev.replicheck.testkit.internal.explore;

import dev.replicheck.simnet.internal.choice.Mix;
import dev.replicheck.simnet.internal.choice.SeededRandom;
import dev.replicheck.testkit.internal.run.Run;
import dev.replicheck.testkit.internal.run.WeightedChoice;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;

/** One seed's temperament: which sources it uses, how often, and how it aims them. */
final class SwarmConfiguration {
    /** The share of seeds that use every source. */
    private static final double EVERYTHING = 0.4;

    private static final double KEPT = 0.65;
    private static final int SOURCES_PER_PICK = 10;

    // How the actions, and the faults, are chosen after a route. Otherwise there are none.
    private static final double AS_A_SEED = 0.3;
    private static final double ONE_OR_A_FEW = 0.4;

    private final Run run;
    private final String prefix;
    private final List<StepSource> enabled = new ArrayList<>();
    private final double faultAim;
    private final double actionAim;
    private final double pursuit;
    private final double pairShare;

    private SwarmConfiguration(Exploration exploration, String name, boolean aimed) {
        run = exploration.run();
        prefix = "exploration " + exploration.index() + " " + name;
        RandomGenerator random = run.random(prefix + "swarm");
        boolean everything = !aimed || random.nextDouble() < EVERYTHING;
        for (boolean faults : new boolean[] {false, true}) {
            List<StepSource> all = sources(exploration, faults);
            List<StepSource> kept = all.stream()
                    .filter(it -> everything || fraction("uses " + it.name()) < KEPT)
                    .toList();
            enabled.addAll(kept.isEmpty() && !all.isEmpty() ? List.of(all.get(random.nextInt(all.size()))) : kept);
        }
        faultAim = aimed ? oneOf(random, 0.6, 0.9, 1) : 0;
        actionAim = aimed ? oneOf(random, 0.2, 0.5, 0.8) : 0;
        pursuit = oneOf(random, 0.2, 0.35, 0.6);
        pairShare = oneOf(random, 0.4, 0.7, 1);
    }

    /** Without {@code aimed}, every source is on and fires at random times, at the same rates on average. */
    static SwarmConfiguration ofSeed(Exploration exploration, boolean aimed) {
        return new SwarmConfiguration(exploration, "", aimed);
    }

    /**
     * For the steps that follow a {@link Route}. A state that was hard to reach is mostly easy to undo, so these use
     * fewer sources than a seed does: often just one, or no action or no fault at all.
     */
    static SwarmConfiguration afterRoute(Exploration exploration, long salt) {
        SwarmConfiguration swarm = new SwarmConfiguration(exploration, "after route " + salt + " ", true);
        RandomGenerator random = swarm.random("narrowing");
        List<StepSource> few = new ArrayList<>();
        for (boolean faults : new boolean[] {false, true}) {
            double way = random.nextDouble();
            if (way < AS_A_SEED) {
                swarm.enabled.stream().filter(it -> it.isFault() == faults).forEach(few::add);
            } else if (way < AS_A_SEED + ONE_OR_A_FEW) {
                few.addAll(aFewOf(sources(exploration, faults), random));
            }
        }
        if (!few.isEmpty()) {
            swarm.enabled.clear();
            swarm.enabled.addAll(few);
        }
        return swarm;
    }

    boolean isAimed() {
        return faultAim > 0;
    }

    List<StepSource> enabled() {
        return enabled;
    }

    RandomGenerator random(String name) {
        return run.random(prefix + name);
    }

    /** This seed's mean time between a source's steps: from a third of the declared one to three times it. */
    double gap(StepSource source) {
        return source.gap() * StrictMath.pow(3, 2 * fraction("rate of " + source.name()) - 1);
    }

    /** The share of a source's steps that are saved for moments. */
    double aim(StepSource source) {
        if (!source.moments().isEmpty() && isAimed()) {
            return 1;
        }
        return source.isFault() ? faultAim : actionAim;
    }

    /** The chance that a source strikes at a moment which follows from an earlier step. */
    double pursuit() {
        return pursuit;
    }

    /** What decides a source's {@link #liking} for each kind of moment. */
    long taste(StepSource source) {
        return run.world().choices().key(prefix + "aims " + source.name());
    }

    /** How much this seed likes to aim a source at a kind of moment: 0 for never, and 1 on average. */
    double liking(StepSource source, long taste, String kind) {
        if (!source.moments().isEmpty()) {
            return source.moments().contains(kind) ? 1 : 0;
        }
        return new SeededRandom(Mix.of(taste, kind.hashCode())).nextDouble() < pairShare ? 1 / pairShare : 0;
    }

    /** Keyed by name, so that adding an action to a test leaves the others' share of each seed alone. */
    private double fraction(String name) {
        return run.world().choices().random(prefix + name).nextDouble();
    }

    /** One or, of many, a few: one at a time would take too long to get round. */
    private static List<StepSource> aFewOf(List<StepSource> sources, RandomGenerator random) {
        List<StepSource> others = new ArrayList<>(sources);
        List<StepSource> few = new ArrayList<>();
        for (int left = 1 + random.nextInt(1 + sources.size() / SOURCES_PER_PICK);
                left > 0 && !others.isEmpty();
                left--) {
            few.add(WeightedChoice.of(others, StepSource::importance, random));
            others.removeAll(few);
        }
        return few;
    }

    private static List<StepSource> sources(Exploration exploration, boolean faults) {
        List<StepSource> sources = new ArrayList<>(exploration.sources().values());
        sources.removeIf(it -> it.isFault() != faults);
        return sources;
    }

    private static double oneOf(RandomGenerator random, double... options) {
        return options[random.nextInt(options.length)];
    }
}
