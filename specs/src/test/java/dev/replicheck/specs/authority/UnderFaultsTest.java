package dev.replicheck.specs.authority;

import static dev.replicheck.testkit.Faults.holds;
import static dev.replicheck.testkit.Faults.partitions;
import static dev.replicheck.testkit.Faults.pauses;
import static dev.replicheck.testkit.Faults.resets;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.simnet.Links;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;

/** Handovers on lossy links, among resets, partitions and pauses that are too short to lose a lease. */
class UnderFaultsTest {
    @SimTest(seeds = 30)
    @Tag("A1")
    @Tag("A2")
    @Tag("A4")
    @Tag("A9")
    void oneWorkerWritesAtATimeAndNoWriteIsLost(Simulation sim) {
        Cluster cluster =
                Boss.CLUSTER.links(Links.mobile()).serverLinks(Links.wifi()).start(sim);
        Replicas<Boss> boss = Boss.spawnIn(cluster);
        List<Boss> copies = cluster.workers().stream().map(boss::on).toList();
        AtomicInteger accepted = new AtomicInteger();
        sim.always("at most one writer", () -> assertThat(writers(copies)).isLessThanOrEqualTo(1));
        sim.sometimes("the boss changed hands", () -> copies.get(0).binding().epoch() > 1);

        sim.explore()
                .action(
                        "hit",
                        () -> boss.onAuthority(it -> {
                            it.hit();
                            it.loot.put(accepted.incrementAndGet(), "coin");
                        }))
                .faults(cluster.handovers().every(ofMillis(300)), partitions(), resets(), holds(), pauses())
                .runFor(ofSeconds(8));

        assertThat(writers(copies)).isEqualTo(1);
        assertThat(boss.on(boss.authority()).rage).isEqualTo(accepted.get());
        assertThat(boss.holders()).hasSize(4).allSatisfy(node -> {
            assertThat(boss.on(node).hits.get()).isEqualTo(accepted.get());
            assertThat(boss.on(node).loot).hasSize(accepted.get());
        });
        assertThat(cluster.workers().stream().map(boss::on)).containsExactlyElementsOf(copies);
    }

    @SimTest
    @Tag("A3")
    @Tag("A4")
    void aHandoverSurvivesAResetOfAnyConnectionAtAnyStep(Simulation sim) {
        Cluster cluster = Boss.CLUSTER.workers(2).start(sim);
        Replicas<Boss> boss = Boss.spawnIn(cluster);

        sim.sweep(resets());
        boss.onAuthority(Boss::hit);
        cluster.handOver(boss, cluster.worker(2));
        cluster.settle();

        assertThat(boss).hasEpoch(2).hasConverged();
        assertThat(boss.on(boss.authority()).rage).isEqualTo(1);
        assertThat(boss.on(boss.authority()).log).endsWith("read state as authority", "gained as authority");
    }

    private static long writers(List<Boss> copies) {
        return copies.stream().filter(Boss::hasAuthority).count();
    }
}
