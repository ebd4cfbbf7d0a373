package dev.replicheck.runtime.socket;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.store.RecordVersion;
import dev.replicheck.runtime.store.SqliteStore;
import dev.replicheck.runtime.store.Store;
import dev.replicheck.runtime.store.StoredDirectory;
import dev.replicheck.runtime.store.StoredRecord;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Wrong starts on real files. The real store is one that 0.1.0 wrote, and after each test it must have its three chests. */
@Tag("P7")
@Timeout(300)
class MistypedStoreTest {
    static final class Chest extends NetworkBehaviour {
        @Persist
        final NetworkVariable<Integer> gold = new NetworkVariable<>(0);
    }

    enum Other {
        NEW_FILE,
        ANOTHER_CLUSTERS,
        COPY
    }

    /** A store of a user's own, with the methods of 0.1.0 alone. */
    private record OwnStore(Store real) implements Store {
        @Override
        public CompletionStage<RecordVersion> save(EntityId id, RecordVersion version, byte[] data) {
            return real.save(id, version, data);
        }

        @Override
        public CompletionStage<StoredRecord> restore(EntityId id, int line, int epoch) {
            return real.restore(id, line, epoch);
        }

        @Override
        public CompletionStage<StoredDirectory> openDirectory() {
            return real.openDirectory();
        }

        @Override
        public CompletionStage<Boolean> commitDirectory(long term, long batch, Map<String, byte[]> changes) {
            return real.commitDirectory(term, batch, changes);
        }
    }

    private static final Servers SERVERS = Servers.of(Game.of(Chest.class), "sixteen letters or more");
    private static final Duration PATIENCE = ofSeconds(60);

    private Path real;
    private Path other;

    @BeforeEach
    void takeTheReleasesStore(@TempDir Path folder) throws IOException {
        real = folder.resolve("game.db");
        other = folder.resolve("gaem.db");
        try (InputStream sample = getClass().getResourceAsStream("/formats/chests-0.1.0.db")) {
            Files.copy(sample, real);
        }
    }

    @AfterEach
    void aCorrectStartFindsEveryChest() {
        start(
                real,
                real,
                worker -> await().pollInterval(ofMillis(10))
                        .atMost(PATIENCE)
                        .untilAsserted(() -> assertThat(goldOn(worker)).containsExactlyInAnyOrder(100, 200, 300)));
    }

    @ParameterizedTest
    @EnumSource
    void eitherNodeOnAnotherStoreIsRefusedByNamingBoth(Other kind) throws IOException {
        if (kind == Other.COPY) {
            Files.copy(real, other);
        } else if (kind == Other.ANOTHER_CLUSTERS) {
            start(other, other, MistypedStoreTest::spawnAndStop);
        }

        start(real, other, worker -> assertRefused(worker, other + ", and the coordinator has " + real));
        start(other, real, worker -> assertRefused(worker, real + ", and the coordinator has " + other));
    }

    @Test
    void bothOnOneWrongPathMakeANewWorldAndLeaveTheRealOneAlone() throws IOException {
        byte[] before = Files.readAllBytes(real);

        start(other, other, MistypedStoreTest::spawnAndStop);

        assertThat(real).hasBinaryContent(before);
    }

    @Test
    void aStoreOfTheUsersOwnIsCheckedToo() {
        try (SqliteStore right = SqliteStore.open(real);
                SqliteStore wrong = SqliteStore.open(other);
                SocketServer coordinator = SERVERS.coordinator(0, new OwnStore(right));
                SocketWorker stray = SERVERS.worker("worker-1", 0, coordinator.address(), new OwnStore(wrong));
                SocketWorker sound = SERVERS.worker("worker-2", 0, coordinator.address(), new OwnStore(right))) {
            assertRefused(stray, "a " + OwnStore.class.getName());
            sound.awaitReady(PATIENCE);
            sound.stop();
            assertThat(sound.awaitStop(PATIENCE)).isTrue();
        }
    }

    private static void start(Path coordinators, Path workers, Consumer<SocketWorker> test) {
        try (SqliteStore first = SqliteStore.open(coordinators);
                SqliteStore second = SqliteStore.open(workers);
                SocketServer coordinator = SERVERS.coordinator(0, first);
                SocketWorker worker = SERVERS.worker("worker-1", 0, coordinator.address(), second)) {
            test.accept(worker);
        }
    }

    private static void assertRefused(SocketWorker worker, String stores) {
        assertThatThrownBy(() -> worker.awaitReady(PATIENCE))
                .hasMessageStartingWith("worker-1 was refused")
                .hasMessageContaining("worker-1 has " + stores);
    }

    private static void spawnAndStop(SocketWorker worker) {
        worker.awaitReady(PATIENCE);
        worker.run(node -> node.spawn(Spawn.of("stray", Chest.class).persistent()));
        worker.stop();
        assertThat(worker.awaitStop(PATIENCE)).isTrue();
    }

    private static List<Integer> goldOn(SocketWorker worker) {
        return worker.call(node ->
                node.all(Chest.class).stream().map(chest -> chest.gold.get()).toList());
    }
}
