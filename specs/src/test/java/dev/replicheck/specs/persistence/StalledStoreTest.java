package dev.replicheck.specs.persistence;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.PendingSave;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

@Tag("P8")
class StalledStoreTest {
    private static final int TURNS = 80;

    private Cluster cluster;
    private List<Replicas<Vault>> vaults;

    @BeforeEach
    void spawnVaultsWhichSavesEachOnce(Simulation sim) {
        cluster = Cluster.of(Vault.GAME).start(sim);
        vaults = IntStream.range(0, 3)
                .mapToObj(number -> cluster.spawn(Vault.named("vault " + number)))
                .toList();
        cluster.settle();
    }

    @SimTest(seeds = 1)
    void aStalledStoreIsGivenOneCheckpointOfEachEntityAndThenTheLatest(Simulation sim) {
        cluster.store().stall();
        playFor40Seconds(sim, Vault::deposit);
        assertThat(sim.warnings()).anyMatch(it -> it.contains("worker-1") && it.contains("does not answer"));
        assertThat(sim.warnings()).hasSizeLessThan(10);

        cluster.store().heal();
        cluster.settle();

        assertEachWasGiven(2);
        cluster.redeploy(Vault.GAME);
        cluster.settle();
        assertThat(vaults).allMatch(vault -> vault.latest().deposits.get() == TURNS);
    }

    @Tag("P6")
    @SimTest(seeds = 1)
    void writesThatWaitForTheirSavesShareThem(Simulation sim) {
        List<PendingSave> saves = new ArrayList<>();
        cluster.store().stall();
        playFor40Seconds(sim, vault -> {
            vault.deposit();
            saves.add(vault.whenSaved());
        });
        assertThat(saves).noneMatch(PendingSave::isSaved);

        cluster.store().heal();
        sim.runFor(ofMillis(100));

        assertThat(saves).hasSize(3 * TURNS).allMatch(PendingSave::isSaved);
        assertEachWasGiven(3);
    }

    @SimTest(seeds = 1)
    void aSaveIsNotRepeatedOnAStoreThatIsOnlySlow(Simulation sim) {
        cluster.store().slow(ofSeconds(9));
        vaults.get(0).onAuthority(Vault::deposit);
        sim.runFor(ofSeconds(30));

        assertThat(cluster.store().saves(vaults.get(0))).isEqualTo(2);
    }

    @Tag("sockets")
    @SimTest(seeds = 1)
    void aSaveWhoseAnswerIsLostIsRepeatedOnceTheStoreAnswersAgain(Simulation sim) {
        cluster.store().loseReplies();
        vaults.get(0).onAuthority(Vault::deposit);
        sim.runFor(ofMillis(4_500));
        assertThat(cluster.store().saves(vaults.get(0))).isEqualTo(2);

        cluster.store().heal();
        cluster.settle();

        assertThat(cluster.store().saves(vaults.get(0))).isEqualTo(3);
    }

    /** Since the spawn. One more is a repeat, if answers overtook each other when the stall ended. */
    private void assertEachWasGiven(int saves) {
        assertThat(vaults)
                .extracting(
                        vault -> cluster.store().saves(vault) + cluster.store().refusedSaves(vault) - 1)
                .isSubsetOf(saves, saves + 1);
    }

    private void playFor40Seconds(Simulation sim, Consumer<Vault> action) {
        for (int turn = 0; turn < TURNS; turn++) {
            vaults.forEach(vault -> vault.onAuthority(action));
            sim.runFor(ofMillis(500));
        }
    }
}
