package dev.replicheck.runtime.store;

import dev.replicheck.runtime.entity.EntityId;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * A store in one SQLite file on a local disk, which several processes can share. An operation completes once it has
 * reached the disk, on a thread of the store's own.
 *
 * <p>It needs {@code org.xerial:sqlite-jdbc} on the class path.
 */
public final class SqliteStore implements Store, AutoCloseable {
    private final SqliteTables tables;
    private final Transactions transactions;

    private SqliteStore(Path file, Connection connection) {
        tables = new SqliteTables(connection);
        transactions = new Transactions(file, connection);
    }

    /**
     * Opens a store, and creates it if the file is missing or empty. This call waits for the disk.
     *
     * @throws UncheckedIOException if the file cannot be opened, or is damaged, foreign or newer; it is left as it was
     * @throws IllegalStateException if the driver is not on the class path
     */
    public static SqliteStore open(Path file) {
        return new SqliteStore(file, SqliteFile.open(file));
    }

    @Override
    public CompletionStage<RecordVersion> save(EntityId id, RecordVersion version, byte @Nullable [] data) {
        byte[] copy = copyOf(data);
        return transactions.submit(() -> tables.save(id, version, copy));
    }

    @Override
    public CompletionStage<StoredRecord> restore(EntityId id, int line, int epoch) {
        return transactions.submit(() -> tables.restore(id, new RecordVersion(line, epoch, 0)));
    }

    @Override
    public CompletionStage<StoredDirectory> openDirectory() {
        return transactions.submit(tables::openDirectory);
    }

    @Override
    public CompletionStage<Boolean> commitDirectory(long term, long batch, Map<String, byte @Nullable []> changes) {
        Map<String, byte @Nullable []> copy = new LinkedHashMap<>();
        changes.forEach((key, value) -> copy.put(key, copyOf(value)));
        return transactions.submit(() -> tables.commitDirectory(term, batch, copy));
    }

    /** Finishes the operations already asked for and closes the file. Later ones fail. */
    @Override
    public void close() {
        transactions.close();
    }

    private static byte @Nullable [] copyOf(byte @Nullable [] bytes) {
        return bytes == null ? null : bytes.clone();
    }
}
