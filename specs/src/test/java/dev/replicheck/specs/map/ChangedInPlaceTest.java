package dev.replicheck.specs.map;

import static dev.replicheck.testkit.cluster.Recording.removed;
import static dev.replicheck.testkit.cluster.Recording.updated;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.entry;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.MapChange;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.check.Invariant;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Recording;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Wiretap;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** Mutable values: the bytes of the last write are the truth, until {@code setDirty}. */
@Tag("M12")
class ChangedInPlaceTest {
    static final class Scroll extends NetworkBehaviour {
        @Persist
        final NetworkMap<Integer, List<String>> pages = new NetworkMap<>(100);

        @Persist
        final NetworkMap<byte[], byte[]> seals = new NetworkMap<>();
    }

    Cluster cluster;
    Client alice;
    Replicas<Scroll> scroll;
    Recording<MapChange<Integer, List<String>>> changes;

    @BeforeEach
    void spawnAScrollOfOneWord(Simulation sim) {
        cluster = Cluster.of(Game.of(Scroll.class)).players("alice").start(sim);
        alice = cluster.client("alice");
        scroll = cluster.spawn(Spawn.of("scroll", Scroll.class)
                .persistent()
                .init(it -> it.pages.put(1, new ArrayList<>(List.of("fire")))));
        cluster.settle();
        changes = scroll.changesOf(it -> it.pages);
    }

    @SimTest(seeds = 1)
    void aChangeInsideAValueIsNeitherSentNorSaved(Simulation sim) {
        sim.ignore(Invariant.NO_SILENT_CHANGES);
        Wiretap wire = cluster.tap();

        scroll.onAuthority(it -> it.pages.get(1).add("frost"));
        scroll.onAuthority(it -> it.pages.put(2, List.of("thunder")));
        cluster.gateway(1).restart();
        cluster.settle();

        assertThat(wire).sawText("fire").neverSawText("frost");
        assertThat(record()).contains("fire", "thunder").doesNotContain("frost");
    }

    @SimTest(seeds = 1)
    void setDirtySendsAndSavesItWithAnEventOnProxiesOnly() {
        scroll.onAuthority(it -> {
            it.pages.get(1).add("frost");
            it.pages.setDirty(1);
        });
        cluster.settle();

        assertThat(changes).on(cluster.worker(1)).isEmpty();
        assertThat(changes).on(alice).containsExactly(updated(1, List.of("fire"), List.of("fire", "frost")));
        assertThat(record()).contains("frost");
    }

    @SimTest(seeds = 1)
    void setDirtyOnAnUnchangedValueSendsItAgainAndRaisesNothing() {
        Wiretap wire = cluster.tap().from(cluster.worker(1));

        scroll.onAuthority(it -> it.pages.setDirty(1));
        cluster.settle();

        assertThat(wire).sawText("fire");
        assertThat(changes).isEmpty();
    }

    @SimTest(seeds = 1)
    void aDirtyKeyCanStillBeRemovedInTheSameTick() {
        scroll.onAuthority(it -> {
            it.pages.setDirty(1);
            it.pages.remove(1);
        });
        cluster.settle();

        assertThat(changes).hasOnEveryCopy(removed(1, List.of("fire")));
    }

    @SimTest(seeds = 1)
    @Tag("M8")
    void aKeyThatIsAddedMadeDirtyAndRemovedInOneTickIsNeverSent() {
        Wiretap wire = cluster.tap().about(scroll);

        scroll.onAuthority(it -> {
            it.pages.put(2, List.of("thunder"));
            it.pages.setDirty(2);
            it.pages.remove(2);
        });
        cluster.settle();

        assertThat(wire).sawNothing();
    }

    @SimTest(seeds = 1)
    @Tag("M6")
    void puttingTheSameObjectBackIsAWriteIfItsBytesHaveChanged() {
        scroll.onAuthority(it -> {
            List<String> page = it.pages.get(1);
            page.add("frost");
            it.pages.put(1, page);
        });
        cluster.settle();

        assertThat(changes).hasOnEveryCopy(updated(1, List.of("fire"), List.of("fire", "frost")));
    }

    @SimTest(seeds = 1)
    @Tag("M6")
    void arraysAreEqualByTheirContents() {
        Recording<MapChange<byte[], byte[]>> seals = scroll.changesOf(it -> it.seals);

        scroll.onAuthority(it -> it.seals.put(new byte[] {1}, new byte[] {7, 7}));
        cluster.tick();
        scroll.onAuthority(it -> it.seals.put(new byte[] {1}, new byte[] {7, 7}));
        cluster.settle();

        assertThat(seals).on(cluster.worker(1)).hasSize(1);
        assertThat(seals).on(alice).hasSize(1);
    }

    @SimTest(seeds = 1)
    void aKeyIsCopiedSoItsArrayCanBeUsedAgain() {
        byte[] key = {1};

        scroll.onAuthority(it -> {
            it.seals.put(key, new byte[0]);
            key[0] = 2;
            it.seals.put(key, new byte[0]);
        });

        assertThat(scroll.on(cluster.worker(1)).seals.keySet())
                .extracting(it -> (int) it[0])
                .containsExactlyInAnyOrder(1, 2);
    }

    @SimTest(seeds = 1)
    @Tag("M15")
    void setDirtyRefusesAnAbsentKeyAndAValueThatHasOutgrownTheLimit() {
        scroll.onAuthority(it -> {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> it.pages.setDirty(2))
                    .withMessageContaining("no key 2");

            it.pages.get(1).add("x".repeat(100));
            assertThatIllegalStateException()
                    .isThrownBy(() -> it.pages.setDirty(1))
                    .withMessageContaining("limit of 100");
            it.pages.get(1).remove(1);
        });
        cluster.settle();

        assertThat(scroll.on(alice).pages).containsOnly(entry(1, List.of("fire")));
    }

    private String record() {
        return new String(cluster.store().recordOf(scroll).orElseThrow(), UTF_8);
    }
}
