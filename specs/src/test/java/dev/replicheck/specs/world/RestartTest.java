package dev.replicheck.specs.world;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static net.jqwik.api.Arbitraries.integers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.testkit.Faults;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

@Tag("A8")
class RestartTest {
    private Cluster cluster;
    private Client alice;
    private Replicas<Crate> crate;

    @BeforeEach
    void spawnACrateThatIsNeverSaved(Simulation sim) {
        cluster = Cluster.of(Game.of(Crate.class)).workers(2).players("alice").start(sim);
        alice = cluster.client("alice");
        crate = cluster.spawn(Crate.named("crate").owner("alice"));
        cluster.settle();
    }

    @SimTest(seeds = 2)
    void theClusterOutlastsACoordinatorThatIsDownForAMinute(Simulation sim) {
        cluster.coordinator().crash();
        crate.onAuthority(it -> it.goods.put("ore", 3));
        sim.runFor(ofSeconds(60));
        assertThat(crate).hasNoAuthority();

        cluster.coordinator().restart();
        cluster.settle();

        assertThat(crate).hasAuthority(cluster.worker(1)).hasEpoch(1);
        assertThat(crate.on(alice).goods).containsEntry("ore", 3);
    }

    @SimTest(seeds = 2)
    void aRestartedCoordinatorWaitsAFullLeaseBeforeItRevokesOne(Simulation sim) {
        cluster.worker(1).pause();
        sim.runFor(ofSeconds(10));

        cluster.coordinator().restart();
        sim.runFor(ofSeconds(5));
        cluster.worker(1).resume();
        cluster.settle();

        assertThat(crate).hasAuthority(cluster.worker(1)).hasEpoch(1);
    }

    @SimTest(seeds = 5)
    void aHandoverEndsThoughTheCoordinatorRestartsInTheMiddle(Simulation sim) {
        cluster.handOver(crate, cluster.worker(2));
        sim.runUntil("the crate freezes", () -> !crate.hasAuthority());
        sim.runFor(ofMillis(sim.choose("milliseconds into the handover", 0, 5)));

        cluster.coordinator().restart();
        cluster.settle();

        assertThat(crate.hasAuthority()).isTrue();
        assertThat(crate).hasEpoch(2).hasConverged();
    }

    @SimTest(seeds = 10)
    void noWriteIsLostWhenTheCoordinatorAndGatewaysCrash(Simulation sim) {
        Replicas<Crate> ledger = cluster.spawn(Crate.named("ledger").init(it -> it.goods.put("ore", 0)));
        List<Integer> deposits = new ArrayList<>();

        sim.explore()
                .action("deposit", integers().between(1, 9), count -> {
                    deposits.add(count);
                    ledger.onAuthority(it -> it.goods.merge("ore", count, Integer::sum));
                })
                .faults(Faults.crashes().on("coordinator", "gateway-*"), cluster.handovers())
                .runFor(ofSeconds(10));

        assertThat(ledger.on(alice).goods)
                .containsEntry("ore", deposits.stream().reduce(0, Integer::sum));
    }
}
