package dev.replicheck.testkit.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.entry;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.store.JdbcStore;
import dev.replicheck.runtime.store.RecordVersion;
import dev.replicheck.runtime.store.Store;
import dev.replicheck.runtime.store.StoredRecord;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The contract on PostgreSQL, and what only that store does. */
@EnabledIfEnvironmentVariable(named = TestDatabase.URL, matches = ".+", disabledReason = TestDatabase.WHY)
@Timeout(180)
class PostgresStoreContractTest extends StoreContract {
    private static final String COLUMNS = "SELECT concat_ws(' ', table_name, column_name, data_type, is_nullable)"
            + " FROM information_schema.columns WHERE table_schema = 'test' ORDER BY table_name, ordinal_position";

    @RegisterExtension
    final TestDatabase database = new TestDatabase();

    private CuttingProxy proxy;
    private JdbcStore store;

    @BeforeEach
    void open() throws IOException {
        proxy = new CuttingProxy(database.port());
        store = JdbcStore.open(database.url().replace(":" + database.port() + "/", ":" + proxy.port() + "/"));
    }

    @AfterEach
    void close() throws IOException {
        store.close();
        proxy.close();
    }

    @Override
    Store store() {
        return store;
    }

    @Override
    <T> T await(CompletionStage<T> operation) {
        return operation.toCompletableFuture().join();
    }

    @Override
    void loseTheAnswerOf(Function<Store, CompletionStage<?>> operation) {
        proxy.cutAtTheNextCommit();
        assertThatThrownBy(() -> await(operation.apply(store))).hasCauseInstanceOf(IOException.class);
    }

    // The store stays open, and must find the database again by itself.
    @Override
    void restartTheDatabase() throws IOException, InterruptedException {
        database.crash();
        try {
            assertThatThrownBy(() -> await(store.openDirectory())).hasMessageContaining(store.description());
        } finally {
            database.start();
        }
    }

    @Test
    void opensTheSampleOfSchemaVersion1WhoseTablesANewStoreHasToo() throws Exception {
        List<String> columns = database.query(COLUMNS);
        try (InputStream sample = getClass().getResourceAsStream("/formats/postgres-1.sql")) {
            database.execute("DROP SCHEMA test CASCADE; CREATE SCHEMA test; "
                    + new String(sample.readAllBytes(), StandardCharsets.UTF_8));
        }
        assertThat(database.query(COLUMNS)).isNotEmpty().isEqualTo(columns);

        try (JdbcStore sample = JdbcStore.open(database.url())) {
            StoredRecord saved = await(sample.restore(new EntityId(7), 1, 1));
            assertThat(saved.version()).isEqualTo(new RecordVersion(1, 2, 30));
            assertThat(saved.data()).containsExactly(1, 2, 3);
            assertThat(await(sample.openDirectory()).term()).isEqualTo(4);
            assertThat(await(sample.openDirectory()).rows()).containsOnly(entry("row", new byte[] {4, 5}));
        }
    }

    @Test
    void refusesANewerSchema() throws Exception {
        database.execute("UPDATE replicheck_store SET version = 2");

        assertThatThrownBy(() -> JdbcStore.open(database.url()))
                .isInstanceOf(UncheckedIOException.class)
                .hasMessageContaining("it has schema version 2, and this release reads 1");
    }

    @Test
    void storesThatOpenOneNewDatabaseTogetherShareIt() throws Exception {
        database.execute("DROP SCHEMA test CASCADE; CREATE SCHEMA test");

        List<CompletableFuture<Long>> terms = Stream.generate(() -> CompletableFuture.supplyAsync(
                        () -> {
                            try (JdbcStore each = JdbcStore.open(database.url())) {
                                return await(each.openDirectory()).term();
                            }
                        },
                        task -> new Thread(task).start()))
                .limit(4)
                .toList();

        assertThat(terms).extracting(CompletableFuture::join).containsExactlyInAnyOrder(1L, 2L, 3L, 4L);
    }

    @Test
    void aCommitThatFailsHalfWayChangesNothingAndTheStoreGoesOn() throws Exception {
        long term = await(store.openDirectory()).term();
        Map<String, byte[]> rows = Map.of("a", new byte[] {1}, "b", new byte[] {2});
        database.execute("ALTER TABLE replicheck_directory ADD CONSTRAINT full_disk CHECK (key <> 'b')");
        assertThatThrownBy(() -> await(store.commitDirectory(term, 1, rows))).hasMessageContaining("full_disk");
        assertThat(database.query("SELECT key FROM replicheck_directory")).isEmpty();
        database.execute("ALTER TABLE replicheck_directory DROP CONSTRAINT full_disk");

        assertThat(await(store.commitDirectory(term, 1, rows))).isTrue();
        assertThat(await(store.openDirectory()).rows()).containsOnlyKeys("a", "b");
    }

    @Test
    void aSaveWaitsForTheDiskThoughTheServersDefaultIsNotTo() throws Exception {
        assertThat(database.query("SHOW synchronous_commit")).containsExactly("off");
        database.execute("ALTER TABLE replicheck_records ADD waits text DEFAULT current_setting('synchronous_commit')");

        await(store.save(new EntityId(7), new RecordVersion(1, 1, 1), null));

        assertThat(database.query("SELECT waits FROM replicheck_records")).containsExactly("on");
    }

    @Test
    void noPasswordIsLoggedOrThrown() {
        List<String> lines = new CopyOnWriteArrayList<>();
        Logger driver = Logger.getLogger("org.postgresql");
        Handler handler = new Handler() {
            @Override
            public void publish(LogRecord record) {
                lines.add(new SimpleFormatter().format(record));
            }

            @Override
            public void flush() {}

            @Override
            public void close() {}
        };
        driver.setLevel(Level.ALL);
        driver.addHandler(handler);
        try (JdbcStore another = JdbcStore.open(database.url())) {
            await(another.openDirectory());
            Throwable refusal = catchThrowable(() -> JdbcStore.open(database.url() + "&password=hunter2"));

            assertThat(refusal).hasMessageContaining("password authentication failed");
            assertThat(lines).anyMatch(line -> line.contains("Connecting with URL"));
            assertThat(lines + another.description() + refusal + refusal.getCause())
                    .doesNotContain(database.password(), "hunter2");
        } finally {
            driver.removeHandler(handler);
            driver.setLevel(null);
        }
    }
}
