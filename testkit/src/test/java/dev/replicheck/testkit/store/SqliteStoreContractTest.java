package dev.replicheck.testkit.store;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.store.SqliteStore;
import dev.replicheck.runtime.store.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

class SqliteStoreContractTest extends StoreContract {
    @TempDir
    Path folder;

    private SqliteStore store;

    @BeforeEach
    void open() {
        store = SqliteStore.open(folder.resolve("game.db"));
    }

    @AfterEach
    void close() {
        store.close();
    }

    @Override
    Store store() {
        return store;
    }

    // A file has no connection to lose. The nearest is another process, which goes with the answer.
    @Override
    void loseTheAnswerOf(Function<Store, CompletionStage<?>> operation) {
        try (SqliteStore doomed = SqliteStore.open(folder.resolve("game.db"))) {
            assertThat(operation.apply(doomed)).succeedsWithin(ofSeconds(60));
        }
    }

    // A crash leaves the files as they are now, with the log not yet taken in.
    @Override
    void restartTheDatabase() throws IOException {
        Files.copy(folder.resolve("game.db"), folder.resolve("crashed.db"));
        Files.copy(folder.resolve("game.db-wal"), folder.resolve("crashed.db-wal"));
        store.close();
        store = SqliteStore.open(folder.resolve("crashed.db"));
    }

    @Override
    <T> T await(CompletionStage<T> operation) {
        return operation.toCompletableFuture().join();
    }
}
