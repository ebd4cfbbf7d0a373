package dev.replicheck.specs.persistence;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.binding.DataSet;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.check.Invariant;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Worker;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** A record meets a build that has lost a component, changed a field's type or lowered a map's limit. */
@Tag("P5")
class ChangedBuildTest {
    static final class Lock extends NetworkBehaviour {
        @Persist
        final NetworkVariable<String> code = new NetworkVariable<>("0000");
    }

    interface Retyped {
        final class Vault extends NetworkBehaviour {
            @Persist
            final NetworkVariable<String> deposits = new NetworkVariable<>("");
        }
    }

    interface Smaller {
        final class Vault extends NetworkBehaviour {
            @Persist
            final NetworkMap<String, Integer> coins = new NetworkMap<>(10);
        }
    }

    interface Forgetful {
        final class Vault extends NetworkBehaviour {
            final NetworkVariable<Integer> deposits = new NetworkVariable<>(0);
        }
    }

    interface Unreliable {
        final class Vault extends NetworkBehaviour {
            @Persist
            final DataSet<Integer> deposits = new DataSet<>(0).unreliable();
        }
    }

    interface Broken {
        final class Vault extends NetworkBehaviour {
            @Override
            protected void activate() {
                node().service(Runnable.class);
            }
        }
    }

    static final Game ORIGINAL = Game.of(Vault.class, Lock.class);

    Cluster cluster;

    @BeforeEach
    void saveALockedVault(Simulation sim) {
        cluster = Cluster.of(ORIGINAL).start(sim);
        cluster.spawn(Vault.named("vault")
                .owner("alice")
                .init(Vault::deposit)
                .init(it -> it.coins.put("silver", 5))
                .with(Lock.class, it -> it.code.set("1234")));
        cluster.settle();
    }

    @SimTest(seeds = 1)
    void aComponentThatABuildLacksIsKeptForTheNext() {
        deploy(Vault.GAME);
        cluster.find("vault", Vault.class).onAuthority(Vault::deposit);
        cluster.settle();

        deploy(ORIGINAL);

        Replicas<Vault> vault = cluster.find("vault", Vault.class);
        assertThat(vault.as(Lock.class).latest().code.get()).isEqualTo("1234");
        assertThat(vault.latest().deposits.get()).isEqualTo(2);
        assertThat(vault.on(cluster.worker(1)).owner()).contains("alice");
    }

    @SimTest(seeds = 1)
    void aRecordThatDoesNotFitIsNamedAndLeftForACorrectedBuild(Simulation sim) {
        deployOneThatCannotRestore(sim, Game.of(Retyped.Vault.class));

        assertThat(sim.warnings())
                .anyMatch(error -> error.contains("Vault.deposits is String in this build and Integer in the record"));
        assertThat(cluster.worker(1).pendingWork().orElseThrow()).contains("the restore of");

        deploy(ORIGINAL);
        assertThat(cluster.find("vault", Vault.class).latest().deposits.get()).isEqualTo(1);
    }

    @SimTest(seeds = 1)
    @Tag("M15")
    void aMapThatIsOverItsNewLimitIsRestoredWholeAndCannotGrow() {
        deploy(Game.of(Smaller.Vault.class));
        Replicas<Smaller.Vault> vault = cluster.find("vault", Smaller.Vault.class);

        vault.onAuthority(it -> {
            assertThat(it.coins.trySet("copper", 1)).isFalse();
            assertThat(it.coins.trySet("gold", 2)).isTrue();
        });

        assertThat(vault.latest().coins).containsOnly(entry("gold", 2), entry("silver", 5));
    }

    @SimTest(seeds = 1)
    void aFieldThatIsNoLongerPersistedStartsAfreshAndItsSavedValueIsKept() {
        deploy(Game.of(Forgetful.Vault.class, Lock.class));
        assertThat(cluster.find("vault", Forgetful.Vault.class)
                        .latest()
                        .deposits
                        .get())
                .isZero();

        deploy(ORIGINAL);

        assertThat(cluster.find("vault", Vault.class).latest().deposits.get()).isOne();
    }

    @SimTest(seeds = 1)
    void aVariableCanBecomeAnUnreliableDataSetAndBack() {
        deploy(Game.of(Unreliable.Vault.class, Lock.class));
        cluster.find("vault", Unreliable.Vault.class).onAuthority(it -> it.deposits.set(it.deposits.get() + 1));
        cluster.settle();

        deploy(ORIGINAL);

        assertThat(cluster.find("vault", Vault.class).latest().deposits.get()).isEqualTo(2);
    }

    @SimTest(seeds = 1)
    void aBuildWhoseActivationThrowsDeletesNoRecord(Simulation sim) {
        deployOneThatCannotRestore(sim, Game.of(Broken.Vault.class));
        assertThat(sim.warnings()).anyMatch(error -> error.contains("Runnable"));

        deploy(ORIGINAL);

        assertThat(cluster.find("vault", Vault.class).latest().deposits.get()).isOne();
    }

    @SimTest(seeds = 1)
    @Tag("A6")
    void aRecordThatDoesNotFitHoldsUpNoDrain(Simulation sim) {
        deployOneThatCannotRestore(sim, Game.of(Retyped.Vault.class));
        Worker stuck = cluster.worker(1);
        cluster.addWorker();

        stuck.drain();
        sim.runFor(ofSeconds(2));

        assertThat(stuck.isRunning()).isFalse();
        deploy(ORIGINAL);
    }

    @SimTest(seeds = 1)
    void aSpawnWhoseActivationThrowsLeavesNothingToRestore() {
        cluster.find("vault", Vault.class).despawn();
        cluster.settle();
        deploy(Game.of(Broken.Vault.class));

        assertThatThrownBy(() ->
                        cluster.spawn(Spawn.of("new vault", Broken.Vault.class).persistent()))
                .hasMessageContaining("Runnable");
        cluster.settle();

        assertThat(cluster.coordinator().census()).containsEntry("directory rows", 0);
    }

    /** Such a cluster never settles. */
    private void deployOneThatCannotRestore(Simulation sim, Game build) {
        sim.ignore(Invariant.NO_ESCAPED_EXCEPTIONS);
        cluster.redeploy(build);
        sim.runFor(ofSeconds(20));
    }

    private void deploy(Game build) {
        cluster.redeploy(build);
        cluster.settle();
    }
}
