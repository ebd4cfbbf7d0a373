package dev.replicheck.specs.persistence;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.ClusterStore;
import dev.replicheck.testkit.cluster.Replicas;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

@Tag("P2")
class CheckpointTest {
    /** Far less than the time to a checkpoint. */
    private static final Duration AT_ONCE = ofMillis(100);

    private Cluster cluster;
    private ClusterStore store;
    private Replicas<Vault> vault;

    @BeforeEach
    void spawnAVaultWhichSavesItOnce(Simulation sim) {
        cluster = Cluster.of(Vault.GAME).workers(2).start(sim);
        store = cluster.store();
        vault = cluster.spawn(Vault.named("vault"));
        cluster.settle();
        assertThat(store.saves(vault)).isOne();
    }

    @SimTest(seeds = 2)
    void aChangeIsSavedOnceWithinFiveSeconds(Simulation sim) {
        vault.onAuthority(Vault::deposit);
        sim.runFor(ofSeconds(5));

        assertThat(store.saves(vault)).isEqualTo(2);
        assertThat(afterAPowerCut().deposits.get()).isOne();
    }

    @SimTest(seeds = 1)
    void aChangeToAFieldThatIsNotPersistedSavesNothing(Simulation sim) {
        vault.onAuthority(it -> it.open.set(true));
        sim.runFor(ofSeconds(10));

        assertThat(store.saves(vault)).isOne();
    }

    @SimTest(seeds = 1)
    void anEntityThatChangesAtEveryTickIsSavedRegularlyButNotMoreThanTwiceASecond(Simulation sim) {
        for (int tick = 0; tick < 10 * 60; tick++) {
            vault.onAuthority(Vault::deposit);
            cluster.tick();
        }

        assertThat(store.saves(vault) - 1).isBetween(2, 20);
    }

    @SimTest(seeds = 2)
    void aHandoverStartsASaveAtOnce(Simulation sim) {
        vault.onAuthority(Vault::deposit);
        cluster.handOver(vault, cluster.worker(2));
        sim.runFor(AT_ONCE);

        assertThat(store.saves(vault)).isEqualTo(2);
    }

    @SimTest(seeds = 2)
    void aHandoverDoesNotWaitForItsSaveAndTheNextAuthorityMakesUpForIt(Simulation sim) {
        store.hold(cluster.worker(1));
        vault.onAuthority(Vault::deposit);
        cluster.handOver(vault, cluster.worker(2));
        sim.runFor(AT_ONCE);
        assertThat(vault).hasAuthority(cluster.worker(2));

        sim.runFor(ofSeconds(5));

        assertThat(store.versionOf(vault).orElseThrow().epoch()).isEqualTo(2);
    }

    @SimTest(seeds = 2)
    void aCleanStopSavesAtOnce(Simulation sim) {
        vault.onAuthority(Vault::deposit);
        cluster.worker(1).stop();
        sim.runFor(AT_ONCE.multipliedBy(3));

        assertThat(vault).hasAuthority(cluster.worker(2));
        assertThat(vault.latest().deposits.get()).isOne();
    }

    @SimTest(seeds = 2)
    void aFailedSaveIsRetried(Simulation sim) {
        store.fail();
        vault.onAuthority(Vault::deposit);
        sim.runFor(ofSeconds(10));
        assertThat(store.saves(vault)).isOne();

        store.heal();
        sim.runFor(ofSeconds(5));

        assertThat(afterAPowerCut().deposits.get()).isOne();
    }

    @SimTest(seeds = 1)
    void manySavesAndRestoresAreSpreadOverTicks(Simulation sim) {
        List<Replicas<Vault>> vaults = IntStream.range(0, 300)
                .mapToObj(number -> cluster.spawn(Vault.named("vault " + number)))
                .toList();
        cluster.settle();

        vaults.forEach(each -> each.onAuthority(Vault::deposit));
        cluster.worker(1).stop();
        sim.runUntil("the first is saved", () -> store.saves(vaults.get(0)) == 2);
        cluster.tick();
        assertThat(vaults).anyMatch(each -> store.saves(each) == 1);

        sim.runUntil("the first is restored", vaults.get(0)::hasAuthority);
        cluster.tick();
        assertThat(vaults).anyMatch(each -> !each.hasAuthority());

        cluster.settle();
        assertThat(vaults).allMatch(each -> each.latest().deposits.get() == 1);
    }

    private Vault afterAPowerCut() {
        cluster.redeploy(Vault.GAME);
        cluster.settle();
        return vault.latest();
    }
}
