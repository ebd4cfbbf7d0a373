package dev.replicheck.testkit.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.store.CopyStore;
import dev.replicheck.runtime.store.JdbcStore;
import dev.replicheck.runtime.store.RecordVersion;
import dev.replicheck.runtime.store.SqliteStore;
import dev.replicheck.runtime.store.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The command, as a process, on a store of three chests that 0.1.0 wrote. */
@EnabledIfEnvironmentVariable(named = TestDatabase.URL, matches = ".+", disabledReason = TestDatabase.WHY)
@Timeout(180)
class CopyStoreTest {
    private static final List<EntityId> CHESTS = List.of(
            new EntityId(EntityId.FIRST_DYNAMIC + 1),
            new EntityId(EntityId.FIRST_DYNAMIC + 2),
            new EntityId(EntityId.FIRST_DYNAMIC + 3));
    private static final RecordVersion LATER = new RecordVersion(1, 1, Long.MAX_VALUE);

    @RegisterExtension
    final TestDatabase database = new TestDatabase();

    @TempDir
    Path folder;

    private Path file;

    @BeforeEach
    void takeTheReleasesStore() throws IOException {
        file = Files.copy(Path.of("../runtime/src/test/resources/formats/chests-0.1.0.db"), folder.resolve("game.db"));
    }

    @Test
    void copiesEverythingAndLeavesTheSourceAsItWas() throws Exception {
        byte[] before = Files.readAllBytes(file);

        assertThat(copy(file, 0)).startsWith("Copied 3 records");

        assertThat(file).hasBinaryContent(before);
        assertThat(folder.toFile().list()).containsExactly("game.db");
        assertSameStores(file);
    }

    @Test
    void refusesAStoreInUseAndCopiesWhatACrashLeftInItsLog(@TempDir Path crashed) throws Exception {
        try (SqliteStore running = SqliteStore.open(file)) {
            running.save(CHESTS.get(0), LATER, null);
            running.save(CHESTS.get(1), LATER, new byte[0])
                    .toCompletableFuture()
                    .join();
            long term = running.openDirectory().toCompletableFuture().join().term();
            running.commitDirectory(term, 1, Map.of("Zoë 😀", new byte[0]))
                    .toCompletableFuture()
                    .join();
            assertThat(copy(file, 1)).contains("is in use");

            for (String name : List.of("game.db", "game.db-wal")) {
                Files.copy(folder.resolve(name), crashed.resolve(name));
            }
        }
        byte[] log = Files.readAllBytes(crashed.resolve("game.db-wal"));

        copy(crashed.resolve("game.db"), 0);

        assertThat(crashed.resolve("game.db-wal")).hasBinaryContent(log);
        assertSameStores(file);
    }

    @Test
    void refusesATargetThatHasData() throws Exception {
        try (JdbcStore target = JdbcStore.open(database.url())) {
            target.save(new EntityId(5), LATER, new byte[] {1})
                    .toCompletableFuture()
                    .join();
        }

        assertThat(copy(file, 1)).contains("has a store already").doesNotContain(database.password());
        assertThat(database.query("SELECT entity FROM replicheck_records")).containsExactly("5");
    }

    @Test
    void aCopyThatFailsAtItsEndLeavesNothing() throws Exception {
        try (Connection source = DriverManager.getConnection("jdbc:sqlite:" + file);
                Statement sql = source.createStatement()) {
            sql.execute("DELETE FROM directory_term");
        }

        assertThat(copy(file, 1)).contains("is damaged");
        assertThat(database.query("SELECT tablename FROM pg_tables WHERE schemaname = 'test'"))
                .isEmpty();
    }

    @Test
    void aMistypedSourceIsNotCreated() throws Exception {
        assertThat(copy(folder.resolve("gaem.db"), 1)).contains("there is no file", "gaem.db");
        assertThat(folder.toFile().list()).containsExactly("game.db");
    }

    private void assertSameStores(Path original) {
        try (SqliteStore source = SqliteStore.open(original);
                JdbcStore target = JdbcStore.open(database.url())) {
            assertThat(contentsOf(target)).usingRecursiveComparison().isEqualTo(contentsOf(source));
        }
    }

    private static List<Object> contentsOf(Store store) {
        List<Object> contents = new ArrayList<>();
        CHESTS.forEach(
                id -> contents.add(store.restore(id, 0, 0).toCompletableFuture().join()));
        contents.add(store.openDirectory().toCompletableFuture().join());
        return contents;
    }

    private String copy(Path source, int exit) throws IOException, InterruptedException {
        ProcessBuilder command = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "--enable-native-access=ALL-UNNAMED",
                        "-Dslf4j.internal.verbosity=ERROR",
                        CopyStore.class.getName(),
                        source.toString(),
                        database.url().replace("&password=" + database.password(), ""))
                .redirectErrorStream(true);
        command.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        command.environment().put("PGPASSWORD", database.password());
        Process process = command.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isEqualTo(exit);
        return output;
    }
}
