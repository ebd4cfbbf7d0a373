package dev.replicheck.runtime.store;

import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.concurrent.CompletionStage;

/**
 * A store in one SQLite file on a local disk, which several processes can share. An operation completes once it has
 * reached the disk, on a thread of the store's own.
 *
 * <p>It needs {@code org.xerial:sqlite-jdbc} on the class path.
 */
public final class SqliteStore extends QueuedStore implements Store, JdbcStore, AutoCloseable {
    private final SqliteWriter writer;

    private SqliteStore(Path file, Connection connection) {
        super(file.toAbsolutePath().toString());
        writer = new SqliteWriter(description(), connection, jobs);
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
    public CompletionStage<StoredDirectory> openDirectory() {
        writer.goAheadOfWorkers();
        return super.openDirectory();
    }

    /** Finishes the operations already asked for and closes the file. Later ones fail. */
    @Override
    public void close() {
        writer.close();
    }
}
