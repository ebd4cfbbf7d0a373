package mygame;

import static dev.replicheck.testkit.Faults.*;
import static java.time.Duration.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.*;
import dev.replicheck.testkit.*;
import dev.replicheck.testkit.cluster.*;
import java.util.ArrayList;
import java.util.List;

/** Saved entities, under slow stores, scaling and handovers. */
class Vaults {
    static final class Vault extends NetworkBehaviour {
        @Persist
        final NetworkVariable<Integer> gold = new NetworkVariable<>(0);

        @Persist
        final NetworkMap<String, Integer> deposits = new NetworkMap<>();

        void deposit(String player, int amount) {
            gold.set(gold.get() + amount);
            deposits.merge(player, amount, Integer::sum);
        }
    }

    private static final Game GAME = Game.of(Vault.class);

    private int deposited;

    @SimTest
    void passing(Simulation sim) {
        play(sim, false);
    }

    /** A crash loses what was not yet saved. */
    @SimTest
    void failing(Simulation sim) {
        play(sim, true);
    }

    private void play(Simulation sim, boolean crashWorkers) {
        Cluster cluster = Cluster.of(GAME).workers(2, 3).players("ann", "bob").start(sim);
        List<Replicas<Vault>> vaults = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            vaults.add(cluster.spawn(Spawn.of("vault " + i, Vault.class).persistent()));
        }
        cluster.settle();

        sim.eventually("no deposit is lost", () -> assertThat(
                        vaults.stream().mapToInt(it -> it.latest().gold.get()).sum())
                .isEqualTo(deposited));
        sim.explore()
                .action("deposit", step -> {
                    Replicas<Vault> vault = step.pick(vaults);
                    String player = step.pick(List.of("ann", "bob"));
                    int amount = step.between(1, 100);
                    deposited += amount;
                    vault.onAuthority(it -> it.deposit(player, amount));
                })
                .faults(cluster.handovers(), cluster.storeFaults())
                .faults(crashWorkers ? crashes().on("worker-*") : cluster.scaling())
                .runFor(ofSeconds(10));
    }
}
