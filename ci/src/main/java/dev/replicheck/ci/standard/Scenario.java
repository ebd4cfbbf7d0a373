package dev.replicheck.ci.standard;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static net.jqwik.api.Arbitraries.integers;

import dev.replicheck.runtime.Containers;
import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.TransformComponent;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.simnet.Links;
import dev.replicheck.testkit.Faults;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.Step;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The standard cluster under a named set of faults. */
public enum Scenario {
    /** As it is. */
    CALM {
        @Override
        public void run(Simulation sim) {
            StandardCluster.run(sim, 1, StandardCluster.SPAN);
        }
    },

    /** Every link is hostile, those between servers too, and there are partitions. */
    HOSTILE {
        @Override
        public void run(Simulation sim) {
            Cluster cluster = StandardCluster.SHAPE
                    .links(Links.hostile())
                    .serverLinks(Links.hostile())
                    .start(sim);
            new StandardCluster(sim, cluster, 1).schedule(StandardCluster.SPAN);
            sim.explore().faults(Faults.partitions()).runFor(StandardCluster.SPAN);
        }
    },

    /** Every kind of fault, for long enough to lose leases, with saved purses that players and workers call. */
    EVERY_FAULT {
        @Override
        public void run(Simulation sim) {
            underEveryFault(sim, WITH_PURSES);
        }
    },

    /** The same in a world of containers and limited interest, through which the purses move. */
    ROAMING {
        @Override
        public void run(Simulation sim) {
            underEveryFault(sim, WITH_CONTAINERS);
        }
    },

    /** Large entities that cross views, audiences and scopes, under the faults that load a line and lose nothing. */
    CROSSINGS {
        @Override
        public void run(Simulation sim) {
            Crossings crossings = new Crossings(sim);
            Cluster cluster = crossings.cluster();
            crossings
                    .actions(sim.explore())
                    .faults(cluster.handovers(), cluster.reconnects(), cluster.lyingClients())
                    .faults(Faults.thinLinks(), Faults.stalledReaders(), Faults.holds())
                    .runFor(StandardCluster.SPAN);
        }
    },

    /** The same under every kind of fault. */
    TURMOIL {
        @Override
        public void run(Simulation sim) {
            Crossings crossings = new Crossings(sim);
            crossings
                    .actions(sim.explore())
                    .faults(
                            crossings.cluster().everyFault(),
                            crossings.cluster().lyingClients(),
                            Faults.thinLinks())
                    .runFor(LONGER_THAN_A_LEASE);
        }
    },

    /** Two builds of a smaller game are rolled out and back, under every other fault. */
    ROLLING {
        @Override
        public void run(Simulation sim) {
            RollingDeploys.run(sim);
        }
    };

    private static final Duration LONGER_THAN_A_LEASE = ofSeconds(30);
    private static final int WIDTH = 300;
    private static final Game WITH_PURSES = Game.of(Crate.class, Purse.class);
    private static final Game WITH_CONTAINERS = WITH_PURSES.toBuilder()
            .containers(Containers.grid(3, 1, WIDTH / 3f))
            .interest(60, 80)
            .build();

    public abstract void run(Simulation sim);

    /** The name on a command line. */
    public String word() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private static void underEveryFault(Simulation sim, Game game) {
        Cluster cluster = StandardCluster.shape(game).gateways(1, 2).start(sim);
        StandardCluster standard = StandardCluster.forCrashes(sim, cluster);
        List<Client> players = cluster.clients().subList(0, 4);
        List<Replicas<Purse>> purses = new ArrayList<>();
        for (Client player : players) {
            Spawn<Purse> purse =
                    Spawn.of(player.name() + "'s purse", Purse.class).owner(player.name());
            purses.add(cluster.spawn(purse.persistent().at(new Vec3(70f * purses.size(), 0, 0))));
        }
        cluster.settle();
        // Only now, or settling would wait for the whole workload, and no fault would meet it.
        standard.schedule(LONGER_THAN_A_LEASE);
        sim.eventually("saved entities survive", () -> purses.forEach(Replicas::authority));
        sim.always("a purse's fields agree", () -> purses.forEach(purse -> requireAgreement(purse.latest())));

        sim.explore()
                .action("player adds", (Step step) -> {
                    Client player = step.pick(players);
                    int coin = step.between(1, 5);
                    purses.get(players.indexOf(player)).runOn(player, purse -> purse.add.call(coin));
                })
                .weight(4)
                .action("worker adds", (Step step) -> {
                    Replicas<Purse> purse = step.pick(purses);
                    purse.runOn(step.pick(cluster.workers()), copy -> copy.add.call(1));
                })
                .weight(2)
                .action("move", (Step step) -> {
                    Replicas<Purse> purse = step.pick(purses);
                    Vec3 to = new Vec3(step.between(0, WIDTH), 0, 0);
                    purse.onAuthority(it -> {
                        it.entity().get(TransformComponent.class).setPosition(to);
                        it.add.call(1);
                    });
                })
                .action("give away", (Step step) -> {
                    String heir = step.pick(players).name();
                    step.pick(lost(cluster, purses)).onAuthority(it -> {
                        it.add.call(1);
                        it.binding().setOwner(heir);
                    });
                })
                .action(
                        "drop",
                        integers().between(0, WIDTH),
                        x -> cluster.spawn(
                                Spawn.of("lost purse", Purse.class).persistent().at(new Vec3(x, 0, 0))))
                .when(cluster::canSpawn)
                .action("pick up", () -> lost(cluster, purses), Replicas::despawn)
                .pace(ofMillis(100))
                .faults(cluster.everyFault(), cluster.lyingClients(), Faults.thinLinks())
                .runFor(LONGER_THAN_A_LEASE);
    }

    private static List<Replicas<Purse>> lost(Cluster cluster, List<Replicas<Purse>> owned) {
        return cluster.all(Purse.class).stream()
                .filter(purse -> !owned.contains(purse))
                .toList();
    }

    private static void requireAgreement(Purse purse) {
        int sum = 0;
        for (Map.Entry<Integer, Integer> coins : purse.coins.entrySet()) {
            sum += coins.getKey() * coins.getValue();
        }
        if (sum != purse.total.get()) {
            throw new AssertionError("the coins make " + sum + ", but the total is " + purse.total.get());
        }
    }
}
