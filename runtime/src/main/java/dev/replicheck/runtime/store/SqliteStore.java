package dev.replicheck.runtime.store;

import dev.replicheck.runtime.entity.EntityId;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * A store in one SQLite file on a local disk, which several processes can share. An operation completes once it has
 * reached the disk, on a thread of the store's own.
 *
 * <p>It needs {@code org.xerial:sqlite-jdbc} on the class path.
 */
public final class SqliteStore implements Store, JdbcStore, AutoCloseable {
    private final String file;
    private final JobQueue<SqliteTables> jobs;
    private final SqliteWriter writer;

    private SqliteStore(Path file, Connection connection) {
        this.file = file.toAbsolutePath().toString();
        jobs = new JobQueue<>(this.file);
        writer = new SqliteWriter(this.file, connection, jobs);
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
        byte[] copy = StoredRecords.copyOf(data);
        return jobs.onRecord(tables -> tables.save(id, version, copy));
    }

    @Override
    public CompletionStage<StoredRecord> restore(EntityId id, int line, int epoch) {
        return jobs.onRecord(tables -> tables.restore(id, new RecordVersion(line, epoch, 0)));
    }

    @Override
    public CompletionStage<StoredDirectory> openDirectory() {
        writer.goAheadOfWorkers();
        return jobs.onDirectory(SqliteTables::openDirectory);
    }

    @Override
    public CompletionStage<Boolean> commitDirectory(long term, long batch, Map<String, byte @Nullable []> changes) {
        Map<String, byte @Nullable []> copy = StoredRecords.copyOf(changes);
        return jobs.onDirectory(tables -> tables.commitDirectory(term, batch, copy));
    }

    @Override
    public String description() {
        return file;
    }

    /** Finishes the operations already asked for and closes the file. Later ones fail. */
    @Override
    public void close() {
        writer.close();
    }
}
