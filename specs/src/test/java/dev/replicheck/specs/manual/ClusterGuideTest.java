package dev.replicheck.specs.manual;

import static dev.replicheck.testkit.Faults.partitions;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.simnet.Links;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;

/** The specs that open the manual's pages on clusters and faults. */
class ClusterGuideTest {
    // docs:begin cluster-first
    record Stack(String item, int count) {}

    static final class Inventory extends NetworkBehaviour {
        final NetworkMap<Integer, Stack> slots = new NetworkMap<>();
    }

    @SimTest
    void aLateJoinerSeesTheChest(Simulation sim) {
        Game game = Game.of(Inventory.class);
        Cluster cluster = Cluster.of(game).workers(2).links(Links.mobile()).start(sim);
        Replicas<Inventory> chest = cluster.spawn("chest", Inventory.class);

        chest.onAuthority(it -> it.slots.put(3, new Stack("ore", 12)));
        cluster.handOver(chest, cluster.worker(2));
        Client bob = cluster.join("bob");
        cluster.settle();

        assertThat(chest.on(bob).slots).containsEntry(3, new Stack("ore", 12));
        assertThat(chest).hasConverged();
    }
    // docs:end cluster-first

    // docs:begin faults-first
    int added;

    @SimTest(seeds = 3)
    void noItemIsLost(Simulation sim) {
        Cluster cluster = Cluster.of(Game.of(Inventory.class)).workers(2).start(sim);
        Replicas<Inventory> chest = cluster.spawn("chest", Inventory.class);

        sim.explore()
                .action("add", () -> chest.onAuthority(it -> it.slots.put(added++, new Stack("ore", 1))))
                .faults(cluster.handovers(), cluster.scaling(), partitions())
                .runFor(ofSeconds(3));

        assertThat(chest.latest().slots).hasSize(added);
    }
    // docs:end faults-first
}
