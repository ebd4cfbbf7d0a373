package dev.replicheck.specs.persistence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.reflect.SavedAs;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** Other builds of the game meet a record that {@link dev.replicheck.specs.persistence.Vault} saved. */
@Tag("P5")
class UpgradeTest {
    interface WithoutCoins {
        final class Vault extends NetworkBehaviour {
            @Persist
            final NetworkVariable<Integer> deposits = new NetworkVariable<>(0);
        }
    }

    interface Renamed {
        final class Vault extends NetworkBehaviour {
            @Persist(formerly = "coins")
            final NetworkMap<String, Integer> money = new NetworkMap<>();

            @Persist
            final NetworkVariable<String> motto = new NetworkVariable<>("new");
        }
    }

    @SavedAs(value = "Safe", formerly = "Vault")
    static final class Safe extends NetworkBehaviour {
        @Persist(formerly = "coins")
        final NetworkMap<String, Integer> money = new NetworkMap<>();

        @Persist
        final NetworkVariable<Integer> deposits = new NetworkVariable<>(0);
    }

    private Cluster cluster;

    @BeforeEach
    void saveAVault(Simulation sim) {
        cluster = Cluster.of(Vault.GAME).workers(2).start(sim);
        cluster.spawn(Vault.named("vault").init(Vault::deposit));
        cluster.settle();
    }

    @SimTest(seeds = 2)
    void aFieldThatTheCodeNoLongerDeclaresSurvivesSavesAndHandovers() {
        Replicas<WithoutCoins.Vault> vault = deploy(WithoutCoins.Vault.class);
        cluster.handOver(vault, cluster.worker(vault.authority() == cluster.worker(1) ? 2 : 1));
        cluster.settle();
        vault.onAuthority(it -> it.deposits.set(7));
        cluster.settle();

        Vault rolledBack = deploy(Vault.class).latest();

        assertThat(rolledBack.coins).containsOnly(entry("gold", 1));
        assertThat(rolledBack.deposits.get()).isEqualTo(7);
    }

    @SimTest(seeds = 1)
    void aRenamedFieldIsReadFromItsFormerNameAndANewOneHasItsDefault() {
        Renamed.Vault vault = deploy(Renamed.Vault.class).latest();

        assertThat(vault.money).containsOnly(entry("gold", 1));
        assertThat(vault.motto.get()).isEqualTo("new");
    }

    @SimTest(seeds = 1)
    void theFormerNameDoesNotBringBackWhatWasRemovedSince() {
        deploy(Renamed.Vault.class).onAuthority(it -> it.money.clear());
        cluster.settle();

        assertThat(deploy(Renamed.Vault.class).latest().money).isEmpty();
    }

    @SimTest(seeds = 1)
    void aRenamedComponentFindsItsFields() {
        Safe safe = deploy(Safe.class).latest();

        assertThat(safe.deposits.get()).isOne();
        assertThat(safe.money).containsOnly(entry("gold", 1));
    }

    private <T extends NetworkBehaviour> Replicas<T> deploy(Class<T> type) {
        cluster.redeploy(Game.of(type));
        cluster.settle();
        return cluster.find("vault", type);
    }
}
