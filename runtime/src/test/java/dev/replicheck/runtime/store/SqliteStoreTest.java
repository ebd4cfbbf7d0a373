package dev.replicheck.runtime.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.replicheck.runtime.entity.EntityId;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.Logger;

/** What only the SQLite store does. What every store does is in the testkit's {@code StoreContract}. */
@Timeout(120)
class SqliteStoreTest {
    private static final EntityId CHEST = new EntityId(7);
    private static final RecordVersion FIRST = new RecordVersion(1, 1, 1);

    @TempDir
    Path folder;

    private Path file;

    @BeforeEach
    void nameTheFile() {
        file = folder.resolve("game.db");
    }

    @Test
    void opensTheSampleOfSchemaVersion1() throws Exception {
        copySample();
        try (SqliteStore store = SqliteStore.open(file)) {
            StoredRecord saved = await(store.restore(CHEST, 1, 1));
            assertThat(saved.version()).isEqualTo(new RecordVersion(1, 2, 30));
            assertThat(saved.data()).containsExactly(1, 2, 3);
            assertThat(await(store.restore(new EntityId(-8), 1, 1)))
                    .isEqualTo(new StoredRecord(new RecordVersion(2, 5, 6), null));
            StoredDirectory directory = await(store.openDirectory());
            assertThat(directory.term()).isEqualTo(4);
            assertThat(directory.rows()).containsOnly(entry("row", new byte[] {4, 5}));
        }
    }

    @Test
    void aNewFileHasTheSchemaOfTheSample() throws Exception {
        copySample();
        Path fresh = folder.resolve("fresh.db");
        SqliteStore.open(fresh).close();

        assertThat(schemaOf(fresh)).contains("CREATE TABLE records").isEqualTo(schemaOf(file));
    }

    @Test
    void closingFinishesWhatWasAskedAndRefusesMore() {
        SqliteStore store = SqliteStore.open(file);
        store.save(CHEST, FIRST, new byte[] {9});
        store.close();

        assertThatThrownBy(() -> await(store.openDirectory())).hasMessageContaining(file + " is closed");
        try (SqliteStore again = SqliteStore.open(file)) {
            assertThat(await(again.restore(CHEST, 1, 1)).data()).containsExactly(9);
        }
    }

    @Test
    void aLockedFileHoldsUpTheAnswerAndNotTheCaller() throws Exception {
        try (SqliteStore store = SqliteStore.open(file);
                Connection other = connect(file);
                Statement sql = other.createStatement()) {
            sql.execute("BEGIN IMMEDIATE");
            byte[] data = {1};
            CompletionStage<RecordVersion> save = store.save(CHEST, FIRST, data);
            data[0] = 2;
            assertThat(save).isNotDone();
            sql.execute("COMMIT");

            assertThat(await(save)).isEqualTo(FIRST);
            assertThat(await(store.restore(CHEST, 1, 1)).data()).containsExactly(1);
        }
    }

    @Test
    void theQueueBehindALockedFileIsBounded() throws Exception {
        try (SqliteStore store = SqliteStore.open(file);
                Connection other = connect(file);
                Statement sql = other.createStatement()) {
            sql.execute("BEGIN IMMEDIATE");
            for (int i = 0; i < 2 * QueuedStore.MAX_QUEUED; i++) {
                store.commitDirectory(-1, 1, Map.of());
            }

            assertThatThrownBy(() -> await(store.openDirectory())).hasMessageContaining("16384 operations waiting");
        }
    }

    @Test
    void storesThatOpenOneNewFileTogetherShareIt() {
        ExecutorService threads = Executors.newFixedThreadPool(4);
        List<CompletableFuture<List<Long>>> terms = IntStream.range(0, 4)
                .mapToObj(i -> CompletableFuture.supplyAsync(this::openTenTerms, threads))
                .toList();
        threads.shutdown();

        assertThat(terms.stream().flatMap(each -> each.join().stream()))
                .hasSize(40)
                .doesNotHaveDuplicates();
    }

    @Test
    void aCommitThatFailsHalfWayChangesNothingAndTheStoreGoesOn() throws Exception {
        try (SqliteStore store = SqliteStore.open(file)) {
            long term = await(store.openDirectory()).term();
            execute("CREATE TRIGGER broken BEFORE INSERT ON directory BEGIN SELECT RAISE(ABORT, 'disk full'); END");
            assertThatThrownBy(() -> await(store.commitDirectory(term, 1, Map.of("a", new byte[] {1}))))
                    .hasMessageContainingAll(file.toString(), "disk full");
            execute("DROP TRIGGER broken");

            assertThat(await(store.commitDirectory(term, 1, Map.of("a", new byte[] {1}))))
                    .isTrue();
            assertThat(await(store.openDirectory()).rows()).containsOnlyKeys("a");
        }
    }

    @Test
    void aUrlChoosesTheFileAndOneThatWouldKeepNothingIsRefused() {
        try (JdbcStore store = JdbcStore.open("jdbc:sqlite:" + file + "\r\n")) {
            assertThat(store.description()).isEqualTo(file.toString());
        }
        for (String rest : List.of("", ":memory:", "file:game?mode=memory", file + "?synchronous=off")) {
            assertThatThrownBy(() -> JdbcStore.open("jdbc:sqlite:" + rest)).hasMessageContaining("the path of a file");
        }
    }

    @Test
    void aCommitAsksForTheDriveToFlushOnMacOsToo() throws Exception {
        try (Connection connection = SqliteFile.open(file);
                Statement sql = connection.createStatement();
                ResultSet row = sql.executeQuery("PRAGMA fullfsync")) {
            assertThat(row.getInt(1)).isOne();
        }
    }

    @Test
    void theDirectoryGoesAheadOfSavesThatWait() throws Exception {
        List<String> answered = new CopyOnWriteArrayList<>();
        try (SqliteStore store = SqliteStore.open(file);
                Connection other = connect(file);
                Statement sql = other.createStatement()) {
            sql.execute("BEGIN IMMEDIATE");
            store.save(CHEST, FIRST, null).thenRun(() -> answered.add("save"));
            store.openDirectory().thenRun(() -> answered.add("directory"));
            sql.execute("COMMIT");
        }

        assertThat(answered).containsExactly("directory", "save");
    }

    @Test
    void theFilesNameIsTakenAsItIs() {
        Path odd = folder.resolve("my game #1 100%25?mode=memory.db");
        SqliteStore.open(odd).close();

        assertThat(folder.toFile().list()).containsExactly(odd.getFileName().toString());
    }

    @Test
    void refusesAFileThatIsNoDatabase() throws Exception {
        Files.writeString(file, "player,gold\n".repeat(100));
        assertRefusedAndUntouched("it is not a SQLite database");
    }

    @Test
    void refusesAnotherApplicationsDatabase() throws Exception {
        execute("CREATE TABLE bookmarks (url TEXT)");
        assertRefusedAndUntouched("it is another application's SQLite database");
    }

    @Test
    void refusesANewerSchema() throws Exception {
        copySample();
        execute("PRAGMA user_version = 2");
        assertRefusedAndUntouched("it has schema version 2, and this release reads 1");
    }

    @Test
    void refusesAFileThatIsCutShort() throws Exception {
        copySample();
        Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 1024));
        assertRefusedAndUntouched("malformed");
    }

    @Test
    void refusesAFolderAndAFileInAMissingFolder() {
        assertThatThrownBy(() -> SqliteStore.open(folder)).hasMessageEndingWith("it is a folder");
        assertThatThrownBy(() -> SqliteStore.open(folder.resolve("missing/game.db")))
                .hasMessageEndingWith("its folder does not exist");
    }

    @Test
    void withoutTheDriverItSaysWhichDependencyToAdd() throws Exception {
        URL[] runtimeAlone = {
            SqliteStore.class.getProtectionDomain().getCodeSource().getLocation(),
            Logger.class.getProtectionDomain().getCodeSource().getLocation()
        };
        try (URLClassLoader loader = new URLClassLoader(runtimeAlone, ClassLoader.getPlatformClassLoader())) {
            Method open = loader.loadClass(SqliteStore.class.getName()).getMethod("open", Path.class);

            assertThatThrownBy(() -> open.invoke(null, file)).cause().hasMessageContaining("org.xerial:sqlite-jdbc");

            Method openUrl = loader.loadClass(JdbcStore.class.getName()).getMethod("open", String.class);
            assertThatThrownBy(() -> openUrl.invoke(null, "jdbc:postgresql://localhost/game"))
                    .cause()
                    .hasMessageEndingWith("add org.postgresql:postgresql and com.zaxxer:HikariCP");
        }
    }

    private void assertRefusedAndUntouched(String reason) throws Exception {
        byte[] before = Files.readAllBytes(file);
        assertThatThrownBy(() -> SqliteStore.open(file))
                .isInstanceOf(UncheckedIOException.class)
                .hasMessageContainingAll("Cannot open " + file, reason);
        assertThat(file).hasBinaryContent(before);
    }

    private List<Long> openTenTerms() {
        List<Long> terms = new ArrayList<>();
        try (SqliteStore store = SqliteStore.open(file)) {
            while (terms.size() < 10) {
                terms.add(await(store.openDirectory()).term());
            }
        }
        return terms;
    }

    private void copySample() throws Exception {
        try (InputStream sample = getClass().getResourceAsStream("/formats/store-v1.db")) {
            Files.copy(sample, file);
        }
    }

    private void execute(String statement) throws SQLException {
        try (Connection connection = connect(file);
                Statement sql = connection.createStatement()) {
            sql.execute(statement);
        }
    }

    private static String schemaOf(Path database) throws SQLException {
        try (Connection connection = connect(database);
                Statement sql = connection.createStatement();
                ResultSet row = sql.executeQuery("SELECT group_concat(sql ORDER BY name) FROM sqlite_schema")) {
            row.next();
            return row.getString(1);
        }
    }

    private static Connection connect(Path database) throws SQLException {
        return DriverManager.getConnection("jdbc:sqlite:" + database);
    }

    private static <T> T await(CompletionStage<T> stage) {
        return stage.toCompletableFuture().join();
    }
}
