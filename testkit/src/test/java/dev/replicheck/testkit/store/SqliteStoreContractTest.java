package dev.replicheck.testkit.store;

import dev.replicheck.runtime.store.SqliteStore;
import dev.replicheck.runtime.store.Store;
import java.nio.file.Path;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

class SqliteStoreContractTest extends StoreContract {
    private SqliteStore store;

    @BeforeEach
    void open(@TempDir Path folder) {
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

    @Override
    <T> T await(CompletionStage<T> operation) {
        return operation.toCompletableFuture().join();
    }
}
