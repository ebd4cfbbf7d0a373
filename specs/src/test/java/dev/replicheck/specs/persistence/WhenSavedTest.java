package dev.replicheck.specs.persistence;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

@Tag("P6")
class WhenSavedTest {
    // The deposits that whenSaved() has called durable, each as the count that it brought the vault to.
    private final List<Integer> confirmed = new ArrayList<>();
    private Cluster cluster;
    private Replicas<Vault> vault;

    @BeforeEach
    void spawnAVault(Simulation sim) {
        cluster = Cluster.of(Vault.GAME).workers(2).start(sim);
        vault = cluster.spawn(Vault.named("vault"));
        cluster.settle();
    }

    @Tag("P2")
    @SimTest(seeds = 2)
    void itStartsASaveAtOnceAndTheWriteThenSurvivesACrash(Simulation sim) {
        deposit();
        assertThat(confirmed).isEmpty();
        sim.runFor(ofMillis(100));
        assertThat(confirmed).containsExactly(1);

        cluster.worker(1).crash();
        cluster.settle();

        assertThat(vault.on(cluster.worker(2)).deposits.get()).isOne();
    }

    @SimTest(seeds = 1)
    void itCompletesAtOnceWhenNothingIsUnsaved() {
        vault.onAuthority(it -> {
            assertThat(it.whenSaved().isSaved()).isTrue();
            it.whenSaved().then(() -> confirmed.add(0));
            assertThat(confirmed).containsExactly(0);
        });
    }

    @SimTest(seeds = 1)
    void itIsNotSavedUntilTheStoreSaysSo() {
        vault.onAuthority(it -> {
            it.deposit();
            assertThat(it.whenSaved().isSaved()).isFalse();
        });
    }

    @SimTest(seeds = 2)
    void itWaitsForASaveThatIsUnderWay(Simulation sim) {
        cluster.store().fail();
        deposit();
        sim.runFor(ofSeconds(2));
        vault.onAuthority(it -> it.whenSaved().then(() -> confirmed.add(1)));
        sim.runFor(ofSeconds(2));
        assertThat(confirmed).isEmpty();

        cluster.store().heal();
        cluster.settle();

        assertThat(confirmed).containsExactly(1, 1);
    }

    @SimTest(seeds = 2)
    void anEarlierSaveDoesNotConfirmALaterWrite(Simulation sim) {
        cluster.store().slow(ofSeconds(1));
        deposit();
        sim.runFor(ofMillis(500));
        deposit();

        sim.runUntil("the first is confirmed", () -> !confirmed.isEmpty());

        assertThat(confirmed).containsExactly(1);

        cluster.settle();
        assertThat(confirmed).containsExactly(1, 2);
    }

    @SimTest(seeds = 2)
    void itCompletesAfterTheEntityHasBeenHandedOver() {
        deposit();
        cluster.handOver(vault, cluster.worker(2));
        cluster.settle();

        assertThat(confirmed).containsExactly(1);
    }

    @SimTest(seeds = 2)
    void itNeverCompletesForAWriteThatARestoreUndid(Simulation sim) {
        cluster.store().hold(cluster.worker(1));
        sim.isolate(cluster.worker(1).host());
        deposit();
        sim.runFor(ofSeconds(16));

        sim.heal();
        cluster.settle();

        assertThat(vault.latest().deposits.get()).isZero();
        assertThat(confirmed).isEmpty();
    }

    @SimTest(seeds = 5)
    void noConfirmedWriteIsEverLost(Simulation sim) {
        sim.explore()
                .action("deposit", this::deposit)
                .pace(ofMillis(200))
                .faults(cluster.everyFault())
                .runFor(ofSeconds(20));

        // A count that was confirmed and then lost would be reached, and confirmed, a second time.
        assertThat(confirmed)
                .doesNotHaveDuplicates()
                .allMatch(count -> count <= vault.latest().deposits.get());
    }

    private void deposit() {
        vault.onAuthority(it -> {
            it.deposit();
            int count = it.deposits.get();
            it.whenSaved().then(() -> confirmed.add(count));
        });
    }
}
