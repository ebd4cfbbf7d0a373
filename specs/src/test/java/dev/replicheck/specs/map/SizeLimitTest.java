package dev.replicheck.specs.map;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.entry;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.MapChange;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Recording;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Worker;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** How large a map is, and what happens at its limit. An int takes 4 bytes, and a string 2 more than its UTF-8. */
@Tag("M15")
class SizeLimitTest {
    static final class Library extends NetworkBehaviour {
        final NetworkMap<Integer, String> usual = new NetworkMap<>();
        final NetworkMap<Integer, String> small = new NetworkMap<>(30);
        final NetworkMap<String, String> large = new NetworkMap<>(200_000);
    }

    Cluster cluster;
    Replicas<Library> library;

    @BeforeEach
    void spawnALibrary(Simulation sim) {
        cluster = Cluster.of(Game.of(Library.class)).players("alice").start(sim);
        library = cluster.spawn("library", Library.class);
        cluster.settle();
    }

    @SimTest(seeds = 1)
    void theSizeIsAHeaderPlusFiveBytesKeyAndValuePerEntry() {
        assertThat(alicesCopy().usual.encodedBytes()).isEqualTo(6);

        library.onAuthority(it -> it.usual.putAll(Map.of(1, "a", 2, "bb", 3, "ccc")));
        assertThat(alicesCopy().usual.encodedBytes()).isEqualTo(6 + 3 * (5 + 4 + 2) + 1 + 2 + 3);

        library.onAuthority(it -> it.usual.remove(2));
        library.onAuthority(it -> it.usual.put(3, ""));
        assertThat(alicesCopy().usual.encodedBytes()).isEqualTo(6 + 2 * (5 + 4 + 2) + 1);
        assertThat(library.on(cluster.worker(1)).usual.encodedBytes()).isEqualTo(29);
    }

    @SimTest(seeds = 1)
    void theDefaultLimitIs61440Bytes() {
        String longest = "x".repeat(61_440 - 6 - 5 - 4 - 2);

        library.onAuthority(it -> {
            assertThat(it.usual.trySet(1, longest + "x")).isFalse();
            assertThat(it.usual.trySet(1, longest)).isTrue();
        });

        assertThat(alicesCopy().usual.encodedBytes()).isEqualTo(61_440);
    }

    @SimTest(seeds = 1)
    void aWriteThatWouldPassTheLimitChangesNothing() {
        library.onAuthority(it -> it.small.put(1, "a"));
        cluster.settle();
        Recording<MapChange<Integer, String>> changes = library.changesOf(it -> it.small);

        library.onAuthority(it -> {
            assertThatIllegalStateException()
                    .isThrownBy(() -> it.small.put(2, "bb"))
                    .withMessage("Library.small would take 31 bytes, which passes its limit of 30");
            assertThatIllegalStateException().isThrownBy(() -> it.small.add(2, "bb"));
            assertThatIllegalStateException().isThrownBy(() -> it.small.putAll(Map.of(2, "b", 3, "c")));
            assertThatIllegalStateException().isThrownBy(() -> it.small.merge(1, "x".repeat(13), String::concat));
            assertThat(it.small.trySet(2, "bb")).isFalse();
        });

        assertThat(alicesCopy().small).containsOnly(entry(1, "a"));
        assertThat(changes).isEmpty();
    }

    @SimTest(seeds = 1)
    void aFullMapStillTakesWritesThatDoNotGrowIt() {
        library.onAuthority(it -> {
            it.small.putAll(Map.of(1, "a", 2, "b"));
            it.small.put(1, "z");
            it.small.putAll(Map.of(1, "zz", 2, ""));
        });

        assertThat(alicesCopy().small).containsOnly(entry(1, "zz"), entry(2, ""));
    }

    @SimTest(seeds = 1)
    void aKeyOrAValueTakesAtMost65535Bytes() {
        String longest = "x".repeat(65_535 - 2);

        library.onAuthority(it -> {
            assertThatIllegalStateException().isThrownBy(() -> it.large.put(longest + "x", "value"));
            assertThatIllegalStateException().isThrownBy(() -> it.large.add("key", longest + "x"));
            assertThat(it.large.trySet(longest + longest, "value")).isFalse();
            it.large.put(longest, longest);
        });

        assertThat(alicesCopy().large).containsOnly(entry(longest, longest));
    }

    @SimTest(seeds = 1)
    void aMapThatWasOverfilledBeforeItsSpawnIsRefusedThen() {
        Library overfull = new Library();
        overfull.small.put(1, "x".repeat(30));
        assertThatIllegalStateException()
                .isThrownBy(overfull.small::encodedBytes)
                .withMessageContaining("not known");

        Worker worker = cluster.worker(1);
        worker.run(() -> assertThatIllegalStateException()
                .isThrownBy(() ->
                        worker.node().spawn(worker.node().newEntity("overfull").add(overfull)))
                .withMessageContaining("Library.small would take 47 bytes"));

        assertThat(cluster.all(Library.class)).hasSize(1);
    }

    @SimTest(seeds = 1)
    void aLimitLiesBetweenTheHeaderAndEightMebibytes() {
        assertThat(new NetworkMap<>(6)).isEmpty();
        assertThat(new NetworkMap<>(8 << 20)).isEmpty();
        assertThatIllegalArgumentException().isThrownBy(() -> new NetworkMap<>(5));
        assertThatIllegalArgumentException().isThrownBy(() -> new NetworkMap<>((8 << 20) + 1));
    }

    private Library alicesCopy() {
        cluster.settle();
        return library.on(cluster.client("alice"));
    }
}
