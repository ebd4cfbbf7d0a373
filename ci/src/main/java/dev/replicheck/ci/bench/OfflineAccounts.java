package dev.replicheck.ci.bench;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.replicheck.ci.standard.Trials;
import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Wiretap;
import dev.replicheck.testkit.cluster.Worker;
import dev.replicheck.testkit.internal.run.Run;
import dev.replicheck.testkit.internal.run.Settings;
import java.time.Duration;
import java.util.Locale;

/** The time of a restart of the whole cluster and a login with 10,000 accounts offline, over that with 100. */
final class OfflineAccounts implements Benchmark {
    private static final int RESTARTS = 40;
    private static final Game GAME = Game.builder()
            .components(Account.class)
            .avatar(OfflineAccounts::accountOf)
            .build();

    static final class Account extends NetworkBehaviour {
        @Persist
        final NetworkVariable<Integer> gold = new NetworkVariable<>(100);
    }

    @Override
    public String name() {
        return "offline-accounts";
    }

    @Override
    public double ratio() {
        // Warms the JIT up.
        for (int round = 0; round < 4; round++) {
            restartNanos(10_000);
        }
        return restartNanos(10_000) / restartNanos(100);
    }

    private static Spawn<Account> accountOf(String player) {
        return Spawn.of("account/" + player, Account.class).owner(player);
    }

    private static double restartNanos(int accounts) {
        double[] nanos = new double[RESTARTS];
        Trials.pass(1, Settings.DEFAULTS, sim -> {
            // The checkers remember every account.
            Run.of(sim).detachCheckers();
            Cluster cluster = Cluster.of(GAME).workers(2).start(sim);
            Worker worker = cluster.worker(1);
            for (int i = 0; i < accounts; i++) {
                Spawn<Account> account = accountOf("player-" + i);
                worker.run(() -> worker.node().findOrSpawn(account));
                sim.runFor(ofMillis(5));
            }
            sim.runFor(ofSeconds(90));
            int rows = rowsOf(cluster);
            long heap = StandardRuns.liveHeap();
            restartAndLogIn(sim, cluster);
            // What a restart frees is what the nodes held. The rest is the simulated store.
            long freed = heap - StandardRuns.liveHeap();

            for (int round = 0; round < RESTARTS; round++) {
                long start = Race.cpuNanos();
                restartAndLogIn(sim, cluster);
                nanos[round] = (double) (Race.cpuNanos() - start);
            }
            Wiretap tap = cluster.tap();
            Duration untilPlaying = restartAndLogIn(sim, cluster);
            System.err.printf(
                    Locale.ROOT,
                    "  %,d offline: %d rows in all nodes' tables, %,d KiB freed by a restart; a restart and login take"
                            + " %,d bytes, %d simulated ms and %.1f ms of CPU%n",
                    accounts,
                    rows,
                    freed / 1024,
                    tap.bytes(),
                    untilPlaying.toMillis(),
                    Race.median(nanos) / 1e6);
        });
        return Race.median(nanos);
    }

    private static Duration restartAndLogIn(Simulation sim, Cluster cluster) {
        Duration start = sim.now();
        cluster.redeploy(GAME);
        Client client = cluster.join("player-7");
        Replicas<Account> account = cluster.keyed("account/player-7", Account.class);
        sim.runUntil("the player has their account", () -> account.isOn(client));
        Duration taken = sim.now().minus(start);
        client.leave();
        sim.runFor(ofSeconds(2));
        return taken;
    }

    private static int rowsOf(Cluster cluster) {
        return cluster.nodes().stream()
                .flatMap(node -> node.census().values().stream())
                .mapToInt(Integer::intValue)
                .sum();
    }
}
