package dev.replicheck.specs.authority;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.simnet.Host;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Worker;
import org.junit.jupiter.api.Tag;

/** Answers from the coordinator and the store that come after the world has moved on. */
class LateAnswersTest {
    static final class Vault extends NetworkBehaviour {
        @Persist
        final NetworkVariable<Integer> gold = new NetworkVariable<>(7);
    }

    private static final Game GAME = Game.of(Vault.class);

    @SimTest(seeds = 5)
    @Tag("A1")
    void aLostClaimThatIsAnsweredAfterARestoreLeavesTheRestoredEntityAlone(Simulation sim) {
        Cluster cluster = Cluster.of(GAME).workers(2).start(sim);
        Worker old = cluster.worker(1);
        Worker heir = cluster.worker(2);
        Host coordinator = cluster.coordinator().host();
        Replicas<Vault> vault = cluster.spawn(Spawn.of("vault", Vault.class).persistent());
        cluster.settle();

        // The heir gets the transfer but cannot claim it before the old worker's lease is revoked.
        sim.partition(old.host(), coordinator);
        sim.runFor(ofSeconds(3));
        sim.partition(heir.host(), coordinator);
        cluster.handOver(vault, heir);
        sim.runUntil("the revocation", () -> sim.warnings().toString().contains("is revoked"));
        old.crash();

        // Back in touch, it is granted the restore while its repeated claim is held up.
        sim.heal(heir.host(), coordinator);
        sim.runUntil("the heir's lease", heir::isReady);
        sim.link(heir.host(), coordinator).hold();
        sim.runUntil("the restore", vault::hasAuthority);
        sim.link(heir.host(), coordinator).release();
        cluster.settle();

        assertThat(vault.authority()).isEqualTo(heir);
        assertThat(vault.latest().gold.get()).isEqualTo(7);
    }

    @SimTest(seeds = 5)
    @Tag("A8")
    void aCoordinatorStartsOnAStoreThatIsSlowerThanItsFirstRetry(Simulation sim) {
        Cluster cluster = Cluster.of(GAME).start(sim);

        cluster.store().slow(ofSeconds(3));
        cluster.coordinator().restart();
        Client alice = cluster.join("alice");

        sim.runUntil("alice's admission", alice::isConnected);
        assertThat(sim.warnings()).noneMatch(warning -> warning.contains("reads the directory again"));
    }
}
