package dev.replicheck.specs.authority;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Recording;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Wiretap;
import dev.replicheck.testkit.cluster.Worker;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** One handover from worker-1 to worker-2, with each of its messages late or lost. */
class HandoverTest {
    Cluster cluster;
    Worker from;
    Worker to;
    Replicas<Boss> boss;

    @BeforeEach
    void spawnABossThatWasHitOnce(Simulation sim) {
        cluster = Boss.CLUSTER.start(sim);
        from = cluster.worker(1);
        to = cluster.worker(2);
        boss = Boss.spawnIn(cluster);
        boss.onAuthority(Boss::hit);
    }

    @SimTest(seeds = 3)
    @Tag("A2")
    void theIdAndEveryObjectStayAndTheEpochRisesByOne() {
        List<Boss> before = boss.holders().stream().map(boss::on).toList();
        assertThat(boss).hasEpoch(1);

        cluster.handOver(boss, to);
        cluster.settle();

        assertThat(boss).hasAuthority(to).hasEpoch(2);
        assertThat(boss.holders().stream().map(boss::on)).containsExactlyElementsOf(before);
        assertThat(before).hasSize(4).allSatisfy(copy -> {
            assertThat(copy.entity().id()).isEqualTo(boss.ref().id());
            assertThat(copy.binding().epoch()).isEqualTo(2);
        });
    }

    @SimTest(seeds = 1)
    @Tag("A2")
    void theLastRequestOfATickCountsAndOneForTheAuthorityItselfCancels() {
        boss.onAuthority(it -> {
            it.worker().handOver(it.entity(), "worker-2");
            it.worker().handOver(it.entity(), "worker-1");
        });
        cluster.settle();

        assertThat(boss).hasAuthority(from).hasEpoch(1);
    }

    @SimTest(seeds = 3)
    @Tag("A4")
    void ifTheTransferIsLostTheOldWorkerWinsAndRunsTheWinnersHooks(Simulation sim) {
        sim.link(from.host(), to.host()).hold();
        cluster.handOver(boss, to);
        sim.runFor(ofMillis(100));
        sim.reset(from.host(), to.host());
        sim.heal();
        cluster.settle();

        assertThat(boss).hasAuthority(from).hasEpoch(2);
        assertThat(boss.on(from).log).endsWith("lost", "read state as authority", "gained as authority");
        assertThat(boss.on(from).rage).isEqualTo(1);
    }

    @SimTest(seeds = 3)
    @Tag("A1")
    @Tag("A4")
    void aClaimThatComesSecondLoses(Simulation sim) {
        sim.link(to.host(), cluster.coordinator().host()).hold();
        cluster.handOver(boss, to);
        sim.runFor(ofMillis(2500));
        assertThat(boss).hasAuthority(from);

        sim.heal();
        cluster.settle();

        assertThat(boss).hasAuthority(from).hasEpoch(2);
        assertThat(boss.on(to).log).containsExactly("hit 1");
    }

    @SimTest(seeds = 3)
    @Tag("A1")
    @Tag("A4")
    void aWinnerWhoseRulingIsLostAsksAgainAndTheOldWorkerStaysOut(Simulation sim) {
        sim.link(cluster.coordinator().host(), to.host()).hold();
        cluster.handOver(boss, to);
        sim.runFor(ofMillis(2500));
        assertThat(boss).hasNoAuthority();

        sim.reset(cluster.coordinator().host(), to.host());
        sim.heal();
        cluster.settle();

        assertThat(boss).hasAuthority(to).hasEpoch(2);
        assertThat(boss.on(to).rage).isEqualTo(1);
    }

    @SimTest(seeds = 3)
    @Tag("A1")
    void anOldWorkerThatHearsNothingStaysFrozen(Simulation sim) {
        sim.link(cluster.coordinator().host(), from.host()).hold();
        sim.link(to.host(), from.host()).hold();
        cluster.handOver(boss, to);
        sim.runFor(ofMillis(2500));

        assertThat(boss.on(from).hasAuthority()).isFalse();
        assertThat(boss.on(to).hasAuthority()).isTrue();
    }

    @SimTest(seeds = 3)
    @Tag("A2")
    void aTransferThatArrivesAfterTheEntityHasMovedOnIsIgnored(Simulation sim) {
        sim.link(from.host(), to.host()).hold();
        cluster.handOver(boss, to);
        sim.runFor(ofMillis(2200));
        cluster.handOver(boss, cluster.worker(3));
        sim.runFor(ofMillis(200));
        Wiretap claims = cluster.tap().from(to).to(cluster.coordinator());

        sim.heal();
        cluster.settle();

        assertThat(claims.messages()).doesNotContain("Claim");
        assertThat(boss).hasAuthority(cluster.worker(3)).hasEpoch(3);
        assertThat(boss.on(to).log).containsExactly("hit 1");
    }

    @SimTest(seeds = 3)
    @Tag("A2")
    @Tag("A9")
    void stateFromAnOlderEpochIsIgnored(Simulation sim) {
        cluster.settle();
        Recording<Integer> hits = boss.valuesOf(it -> it.hits);
        sim.link(from.host(), cluster.gateway(1).host()).hold();
        sim.link(from.host(), cluster.worker(3).host()).hold();
        boss.onAuthority(Boss::hit);
        cluster.handOver(boss, to);
        sim.runUntil("worker-2 has won", () -> boss.on(to).hasAuthority());
        boss.onAuthority(Boss::hit);
        sim.runFor(ofMillis(200));

        sim.heal();
        cluster.settle();

        assertThat(hits)
                .on(cluster.worker(3))
                .isSorted()
                .doesNotHaveDuplicates()
                .endsWith(3);
        assertThat(hits)
                .on(cluster.client("alice"))
                .isSorted()
                .doesNotHaveDuplicates()
                .endsWith(3);
    }
}
