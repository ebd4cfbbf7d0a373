package dev.replicheck.specs.authority;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.simnet.Link;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Wiretap;
import dev.replicheck.testkit.cluster.Worker;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** A handover's outcome travels two ways, from the coordinator and from the winner, and either may be held up. */
@Tag("A4")
class NewsOfAHandoverTest {
    Cluster cluster;
    Worker from;
    Worker to;
    Replicas<Boss> boss;

    @BeforeEach
    void spawnABoss(Simulation sim) {
        cluster = Boss.CLUSTER.start(sim);
        from = cluster.worker(1);
        to = cluster.worker(2);
        boss = Boss.spawnIn(cluster);
    }

    @SimTest(seeds = 2)
    void anOldWorkerThatHearsFromTheCoordinatorAloneMakesNoClaim(Simulation sim) {
        assertNoClaimWhileHolding(sim, sim.link(to.host(), from.host()));
    }

    @SimTest(seeds = 2)
    void anOldWorkerThatHearsFromTheWinnerAloneMakesNoClaim(Simulation sim) {
        assertNoClaimWhileHolding(sim, sim.link(cluster.coordinator().host(), from.host()));
    }

    @SimTest(seeds = 1)
    void aClaimantThatWaitsForItsRulingAsksNoWorkerAfterTheEntity(Simulation sim) {
        Wiretap questions = cluster.tap().from(to).to(from);
        cluster.coordinator().pause();

        cluster.handOver(boss, to);
        sim.runFor(ofMillis(1500));

        assertThat(questions).sawNothing();
    }

    @SimTest(seeds = 2)
    @Tag("A7")
    void aGatewayThatNeverHeardFromTheWinnerStillLearnsThatTheEntityWasLostWithIt(Simulation sim) {
        sim.link(to.host(), cluster.gateway(1).host()).hold();
        cluster.handOver(boss, to);
        sim.runFor(ofMillis(100));

        sim.isolate(to.host());
        sim.runFor(ofSeconds(20));

        assertThat(boss).isNotOn(cluster.client("alice"));
    }

    @SimTest(seeds = 2)
    @Tag("A7")
    void aClaimDiesWithTheLeaseUnderWhichItWasMade(Simulation sim) {
        sim.partition(to.host(), cluster.coordinator().host());
        cluster.handOver(boss, to);
        sim.runFor(ofSeconds(20));
        Wiretap wire = cluster.tap().from(to);

        sim.heal();
        cluster.settle();

        assertThat(wire.messages()).doesNotContain("Claim");
        assertThat(boss).hasAuthority(from);
    }

    private void assertNoClaimWhileHolding(Simulation sim, Link link) {
        Wiretap wire = cluster.tap().from(from).to(cluster.coordinator());
        link.hold();

        cluster.handOver(boss, to);
        sim.runFor(ofSeconds(3));

        assertThat(boss).hasAuthority(to);
        assertThat(wire.messages()).doesNotContain("Claim");
    }

    @SimTest(seeds = 2)
    @Tag("A7")
    void aGrantHoldsThoughTheCoordinatorNeverLearnedThatItWasStored(Simulation sim) {
        cluster.store().loseReplies();
        cluster.handOver(boss, to);
        sim.runFor(ofMillis(100));

        to.restart();
        cluster.coordinator().restart();
        cluster.store().heal();
        cluster.settle();

        // The winner's crash is what lost it, and I5 must know that.
        assertThat(boss).isGone();
    }
}
