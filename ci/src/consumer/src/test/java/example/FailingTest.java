package example;

import static net.jqwik.api.Arbitraries.of;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.time.Duration;

class FailingTest {
    private int deposits;

    @SimTest
    void noDepositIsLost(Simulation sim) {
        Cluster cluster = Cluster.of(Chest.GAME).workers(2).start(sim);
        Replicas<Chest> chest = cluster.spawn("chest", Chest.class);

        sim.always("no deposit is lost", () -> assertThat(chest.latest().slots.size()).isEqualTo(deposits));
        sim.explore()
                .action("deposit", of("ore", "gem"), item -> chest.onAuthority(it -> {
                    it.deposit(item);
                    deposits++;
                }))
                .faults(cluster.handovers())
                .runFor(Duration.ofSeconds(3));
    }
}
