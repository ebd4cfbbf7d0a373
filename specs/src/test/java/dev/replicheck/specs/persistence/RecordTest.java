package dev.replicheck.specs.persistence;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import org.junit.jupiter.api.Tag;

class RecordTest {
    static final class Archive extends NetworkBehaviour {
        @Persist
        final NetworkMap<Integer, String> pages = new NetworkMap<>(65_535);
    }

    static final class Library extends NetworkBehaviour {
        @Persist
        final NetworkMap<Integer, String> pages = new NetworkMap<>(65_537);
    }

    @Tag("P1")
    @SimTest(seeds = 1)
    void persistedFieldsAreSavedUnderTheirTypeAndName(Simulation sim) {
        Cluster cluster = Cluster.of(Vault.GAME).start(sim);
        Replicas<Vault> vault = cluster.spawn(Vault.named("vault"));
        cluster.settle();

        assertThat(new String(cluster.store().recordOf(vault).orElseThrow(), ISO_8859_1))
                .contains("Vault.coins", "Vault.deposits")
                .doesNotContain("Vault.open");
    }

    @Tag("P1")
    @SimTest(seeds = 2)
    void afterAPowerCutSavedFieldsAreBackAndTheOthersStartAfresh(Simulation sim) {
        Cluster cluster = Cluster.of(Vault.GAME).players("alice").start(sim);
        Replicas<Vault> vault = cluster.spawn(Vault.named("vault").owner("alice"));
        vault.onAuthority(Vault::deposit);
        vault.onAuthority(it -> it.open.set(true));
        cluster.settle();

        cluster.redeploy(Vault.GAME);
        cluster.settle();

        Vault restored = vault.on(cluster.client("alice"));
        assertThat(restored.coins).containsOnly(entry("gold", 1));
        assertThat(restored.deposits.get()).isOne();
        assertThat(restored.owner()).contains("alice");
        assertThat(restored.open.get()).isFalse();
    }

    @Tag("P1")
    @SimTest(seeds = 1)
    void aPersistedFieldNeedsAPersistentEntity(Simulation sim) {
        Cluster cluster = Cluster.of(Vault.GAME).start(sim);

        assertThatThrownBy(() -> cluster.spawn("vault", Vault.class))
                .hasMessageContainingAll("Vault.", "@Persist", "no PersistentEntity");
    }

    @Tag("P4")
    @SimTest(seeds = 1)
    void aPersistedMapThatIsFullIsSavedWhole(Simulation sim) {
        Game game = Game.of(Archive.class);
        Cluster cluster = Cluster.of(game).start(sim);
        Replicas<Archive> archive =
                cluster.spawn(Spawn.of("archive", Archive.class).persistent());
        String page = ".".repeat(65_535 - 6 - 5 - 4 - 2); // the header, the entry, its key and the string's length
        archive.onAuthority(it -> it.pages.put(1, page));
        archive.onAuthority(it -> assertThat(it.pages.trySet(1, page + ".")).isFalse());
        cluster.settle();

        cluster.redeploy(game);
        cluster.settle();

        assertThat(archive.on(cluster.worker(1)).pages).containsOnly(entry(1, page));
    }

    @Tag("P4")
    @SimTest(seeds = 1)
    void aHigherLimitOnAPersistedMapIsRefused(Simulation sim) {
        assertThatThrownBy(() -> Cluster.of(Game.of(Library.class))
                        .start(sim)
                        .spawn(Spawn.of("library", Library.class).persistent()))
                .hasMessageContainingAll("Library.pages", "limit");
    }
}
