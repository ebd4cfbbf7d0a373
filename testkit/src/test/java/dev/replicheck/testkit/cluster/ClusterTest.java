package dev.replicheck.testkit.cluster;

import static dev.replicheck.testkit.cluster.Chest.GAME;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.simnet.Links;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;

class ClusterTest {
    @SimTest(seeds = 10)
    void aLateJoinerSeesTheChest(Simulation sim) {
        // docs:begin cluster-first
        Cluster cluster = Cluster.of(GAME).workers(2).links(Links.mobile()).start(sim);
        Replicas<Chest> chest = cluster.spawn("chest", Chest.class);

        chest.onAuthority(it -> it.slots.put(3, "ore"));
        cluster.handOver(chest, cluster.worker(2));
        Client bob = cluster.join("bob");
        cluster.settle();

        assertThat(chest.on(bob).slots).containsEntry(3, "ore");
        assertThat(chest).hasConverged().hasAuthority(cluster.worker(2));
        // docs:end cluster-first
    }
}
