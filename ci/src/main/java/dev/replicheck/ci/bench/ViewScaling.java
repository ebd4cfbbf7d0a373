package dev.replicheck.ci.bench;

import static java.time.Duration.ofMillis;

import dev.replicheck.ci.standard.Trials;
import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.AudienceComponent;
import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.TransformComponent;
import dev.replicheck.runtime.entity.EntityRef;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.internal.run.Run;
import dev.replicheck.testkit.internal.run.Settings;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/**
 * The time of a tick in one world over that in another, where every unit moves at every tick and clients see by distance.
 * It counts the worker, the gateway and the clients, with no checkers and without the set-up.
 */
record ViewScaling(String name, Consumer<Cluster> larger, Consumer<Cluster> smaller) implements Benchmark {
    private static final Game GAME =
            Game.builder().components(Unit.class, Match.class).interest(50, 60).build();
    private static final int TICKS = 30;
    private static final int WARM_UP_ROUNDS = 4;
    private static final int ROUNDS = 7;
    private static final int UNITS_A_PLAYER = 10;

    /** Paces up and down. */
    static final class Unit extends NetworkBehaviour {
        @Override
        protected void onNetworkTick(Duration delta) {
            TransformComponent transform = entity().get(TransformComponent.class);
            transform.setPosition(transform.position().plus(new Vec3(0, 0, node().tick() % 2 == 0 ? 1 : -1)));
        }
    }

    static final class Match extends NetworkBehaviour {}

    static List<Benchmark> all() {
        return List.of(
                new ViewScaling("army-vs-hero", it -> armies(it, 160, 160), it -> armies(it, 160, 1)),
                new ViewScaling("army-10x", it -> armies(it, 1_600, 1_600), it -> armies(it, 160, 160)),
                new ViewScaling("views-10x", it -> pairs(it, 160, false), it -> pairs(it, 16, false)),
                new ViewScaling("matches-10x", it -> pairs(it, 160, true), it -> pairs(it, 16, true)));
    }

    @Override
    public double ratio() {
        double[] largerTimes = new double[ROUNDS];
        double[] smallerTimes = new double[ROUNDS];
        double[] ratios = new double[ROUNDS];
        for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
            int at = Math.max(0, round);
            largerTimes[at] = millisATick(larger);
            smallerTimes[at] = millisATick(smaller);
            ratios[at] = largerTimes[at] / smallerTimes[at];
        }
        System.err.printf(
                Locale.ROOT, "  %.2f against %.2f ms a tick%n", Race.median(largerTimes), Race.median(smallerTimes));
        return Race.median(ratios);
    }

    private static double millisATick(Consumer<Cluster> world) {
        long[] nanos = new long[1];
        Trials.pass(1, Settings.DEFAULTS, sim -> {
            Run.of(sim).detachCheckers();
            Cluster cluster = Cluster.of(GAME).start(sim);
            world.accept(cluster);
            // Or the larger world would be timed on a part of its work.
            int entities = cluster.worker(1).census().getOrDefault("primaries", 0);
            sim.runUntil(
                    "the gateway has the world",
                    () -> cluster.gateway(1).census().getOrDefault("cached entities", 0) == entities);
            sim.runFor(ofMillis(200));
            long start = Race.cpuNanos();
            sim.runFor(GAME.tickPeriod().multipliedBy(TICKS));
            nanos[0] = Race.cpuNanos() - start;
            cluster.worker(1).run(() -> cluster.worker(1).node().all(Unit.class).forEach(ViewScaling::despawn));
        });
        return nanos[0] / 1e6 / TICKS;
    }

    private static void despawn(Unit unit) {
        unit.worker().despawn(unit.entity());
    }

    /** Two armies that face each other from just out of range. Each player owns so many of its army. */
    private static void armies(Cluster cluster, int units, int owned) {
        for (int side = 0; side < 2; side++) {
            String player = cluster.join("general-" + side).name();
            for (int i = 0; i < units; i++) {
                Spawn<Unit> unit = Spawn.of("unit", Unit.class).at(new Vec3(side * 85 + i % 20, 0, 5 + i % 23));
                spawn(cluster, i < owned ? unit.owner(player) : unit);
            }
        }
    }

    /** Players who see each other in pairs: far from other pairs, or all on one spot in matches of their own. */
    private static void pairs(Cluster cluster, int players, boolean inMatches) {
        for (int pair = 0; pair < players / 2; pair++) {
            List<String> two = List.of("red-" + pair, "blue-" + pair);
            EntityRef<Match> match = inMatches
                    ? cluster.spawn(Spawn.of("match", Match.class)
                                    .visibleTo(Audience.CHOSEN)
                                    .with(AudienceComponent.class, it -> it.showTo(two)))
                            .ref()
                    : EntityRef.none();
            for (String player : two) {
                cluster.join(player);
                for (int i = 0; i < UNITS_A_PLAYER; i++) {
                    Vec3 position = new Vec3((inMatches ? 0 : 200 * pair) + i, 0, 5);
                    spawn(
                            cluster,
                            Spawn.of("unit", Unit.class)
                                    .owner(player)
                                    .within(match)
                                    .at(position));
                }
            }
        }
    }

    private static void spawn(Cluster cluster, Spawn<Unit> unit) {
        cluster.worker(1).run(() -> cluster.worker(1).node().spawn(unit));
    }
}
