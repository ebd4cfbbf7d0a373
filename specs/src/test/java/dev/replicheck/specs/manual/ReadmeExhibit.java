package dev.replicheck.specs.manual;

import static dev.replicheck.testkit.Faults.partitions;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;

/** The README's failing spec. It fails on purpose, which is why the build does not pick the class up. */
class ReadmeExhibit {
    // docs:begin readme-bug
    static final class Chest extends NetworkBehaviour {
        final NetworkVariable<Integer> payouts = new NetworkVariable<>(0);
        boolean opened; // The bug: a plain field stays behind when the chest changes workers.

        void open() {
            if (!opened) {
                opened = true;
                payouts.set(payouts.get() + 1);
            }
        }
    }

    @SimTest
    void aChestPaysOnce(Simulation sim) {
        Cluster cluster =
                Cluster.of(Game.of(Chest.class)).workers(2).players("alice").start(sim);
        Replicas<Chest> chest = cluster.spawn("chest", Chest.class);

        sim.eventually(
                "it pays once", () -> assertThat(chest.latest().payouts.get()).isLessThan(2));
        sim.explore()
                .action("open", () -> chest.onAuthority(Chest::open))
                .faults(cluster.handovers(), cluster.joins(), partitions())
                .runFor(ofSeconds(10));
    }
    // docs:end readme-bug
}
