package dev.replicheck.specs.manual;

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

/** The manual's first spec of a cluster. */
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
}
