package example;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.simnet.Links;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import org.slf4j.LoggerFactory;

class PassingTest {
    @SimTest(seeds = 20)
    void aLateJoinerSeesTheChest(Simulation sim) {
        Cluster cluster =
                Cluster.of(Chest.GAME).workers(2).links(Links.mobile()).start(sim);
        Replicas<Chest> chest = cluster.spawn("chest", Chest.class);

        chest.onAuthority(it -> it.deposit("ore"));
        cluster.handOver(chest, cluster.worker(2));
        Client bob = cluster.join("bob");
        cluster.settle();

        assertThat(chest.on(bob).slots).containsEntry(0, "ore");
        assertThat(chest).hasConverged();
    }

    @SimTest(seeds = 2)
    void warningsCanBeAwaited(Simulation sim) {
        sim.host("server").run(() -> LoggerFactory.getLogger("game").warn("the {} is full", "chest"));

        sim.await().untilAsserted(() -> assertThat(sim.warnings()).containsExactly("WARN server: the chest is full"));
    }
}
