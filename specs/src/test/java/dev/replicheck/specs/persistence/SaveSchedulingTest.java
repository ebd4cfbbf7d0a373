package dev.replicheck.specs.persistence;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.PendingSave;
import dev.replicheck.simnet.Link;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Wiretap;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** When saves start, and when one gives way to another. */
@Tag("P2")
class SaveSchedulingTest {
    Cluster cluster;
    Replicas<Vault> vault;

    @BeforeEach
    void spawnAVaultWhichSavesItOnce(Simulation sim) {
        cluster = Cluster.of(Vault.GAME).workers(2).start(sim);
        vault = cluster.spawn(Vault.named("vault"));
        cluster.settle();
    }

    @SimTest(seeds = 1)
    void eachEntityIsSavedASecondAfterItsOwnChange(Simulation sim) {
        Replicas<Vault> other = cluster.spawn(Vault.named("other"));
        sim.runFor(ofSeconds(2));

        vault.onAuthority(Vault::deposit);
        sim.runFor(ofMillis(500));
        other.onAuthority(Vault::deposit);

        sim.runFor(ofMillis(600));
        assertThat(Stream.of(vault, other).map(cluster.store()::saves)).containsExactly(2, 1);
        sim.runFor(ofMillis(500));
        assertThat(cluster.store().saves(other)).isEqualTo(2);
    }

    @SimTest(seeds = 1)
    @Tag("P6")
    void whenSavedBringsACheckpointForward(Simulation sim) {
        vault.onAuthority(Vault::deposit);
        sim.runFor(ofMillis(100));

        vault.onAuthority(Vault::whenSaved);
        sim.runFor(ofMillis(100));

        assertThat(cluster.store().saves(vault)).isEqualTo(2);
    }

    @SimTest(seeds = 1)
    void aHandoverOfWhatIsSavedAlreadySavesNothing() {
        cluster.handOver(vault, cluster.worker(2));
        cluster.settle();

        assertThat(cluster.store().saves(vault)).isOne();
    }

    @SimTest(seeds = 1)
    void anEntityIsNotSavedUntilTheCoordinatorKnowsIt(Simulation sim) {
        cluster.coordinator().pause();
        Replicas<Vault> unknown = cluster.spawn(Vault.named("unknown"));
        sim.runFor(ofSeconds(2));

        assertThat(cluster.store().contains(unknown)).isFalse();
    }

    @SimTest(seeds = 1)
    @Tag("P6")
    void aLaterSaveReplacesOneThatFailedAndConfirmsItsWritesToo(Simulation sim) {
        List<PendingSave> saves = new ArrayList<>();
        cluster.store().fail();
        for (int deposit = 0; deposit < 2; deposit++) {
            vault.onAuthority(Vault::deposit);
            vault.onAuthority(it -> saves.add(it.whenSaved()));
            sim.runFor(ofMillis(100));
        }
        assertThat(cluster.worker(1).pendingWork()).contains("the store to save 'vault'");

        cluster.store().heal();
        sim.runFor(ofSeconds(10));

        assertThat(saves).hasSize(2).allMatch(PendingSave::isSaved);
        assertThat(cluster.store().saves(vault)).isEqualTo(2);
        assertThat(cluster.store().refusedSaves(vault)).isZero();
    }

    @SimTest(seeds = 1)
    @Tag("P3")
    void theCoordinatorForgetsADespawnedEntityOnlyOnceItsRecordIsDeleted(Simulation sim) {
        Wiretap toCoordinator = cluster.tap().to(cluster.coordinator());
        cluster.store().hold(cluster.worker(1));

        vault.despawn();
        sim.runFor(ofSeconds(1));
        assertThat(toCoordinator.messages()).doesNotContain("Unregister");

        cluster.store().heal();
        cluster.settle();
        assertThat(toCoordinator.messages()).contains("Unregister");
    }

    @SimTest(seeds = 1)
    void aWorkerReadsSixtyFourRecordsATickWithoutWaitingForAnswers(Simulation sim) {
        IntStream.range(1, 130).forEach(number -> cluster.spawn(Vault.named("vault " + number)));
        cluster.settle();
        List<Replicas<Vault>> vaults = cluster.all(Vault.class);
        LongSupplier read = () -> vaults.stream()
                .filter(it -> cluster.store().versionOf(it).orElseThrow().epoch() == 2)
                .count();
        Link grants = sim.link(cluster.coordinator().host(), cluster.worker(2).host());
        grants.hold();
        cluster.worker(1).stop();
        sim.runFor(ofSeconds(1));

        cluster.store().loseReplies();
        grants.release();
        sim.runUntil("the first record is read", () -> read.getAsLong() > 0);
        sim.runFor(ofMillis(5));
        assertThat(read.getAsLong()).isEqualTo(64);
        cluster.tick();
        cluster.tick();
        assertThat(read.getAsLong()).isEqualTo(130);
    }
}
