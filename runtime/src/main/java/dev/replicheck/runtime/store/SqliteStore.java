package dev.replicheck.runtime.store;

import dev.replicheck.runtime.internal.OutsideSimulation;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A store in one SQLite file on a local disk, which several processes can share. An operation completes once it has
 * reached the disk, on a thread of the store's own.
 *
 * <p>It needs {@code org.xerial:sqlite-jdbc} on the class path.
 */
@OutsideSimulation("A real file is written on a real thread")
public final class SqliteStore extends QueuedStore implements Store, JdbcStore, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SqliteStore.class);
    private static final long TURN_NANOS = Duration.ofMillis(20).toNanos();
    private static final long GAP_NANOS = Duration.ofMillis(2).toNanos();
    private static final Duration COORDINATORS_RETRY = Duration.ofNanos(GAP_NANOS / 5);
    private static final Duration WORKERS_RETRY = Duration.ofNanos(GAP_NANOS * 3 / 2);

    private final Connection connection;
    private volatile Duration retry = WORKERS_RETRY;
    private long heldNanos;
    private long releasedAt = System.nanoTime();

    private SqliteStore(Path file, Connection connection) {
        super(file.toAbsolutePath().toString());
        this.connection = connection;
        startThread("replicheck-sqlite", this::serve);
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
        retry = COORDINATORS_RETRY;
        return super.openDirectory();
    }

    /** Finishes the operations already asked for and closes the file. Later ones fail. */
    @Override
    public void close() {
        finishJobs();
    }

    /**
     * Runs the jobs. Those that have queued up share one transaction, and so one wait for the disk.
     *
     * <p>SQLite's write lock has no queue: whoever waits tries again now and then, and never gets it from a process that
     * lets go only for an instant. So a writer leaves a gap after each short turn, and the coordinator's tries several
     * times in a gap, which puts it ahead of other workers too.
     */
    private void serve() {
        try (connection) {
            while (awaitJob()) {
                leaveGapIfDue();
                transact();
            }
        } catch (SQLException e) {
            LOG.warn("The store {} did not close cleanly", description(), e);
        }
    }

    private void leaveGapIfDue() {
        long gapEnds = releasedAt + GAP_NANOS;
        while (heldNanos >= TURN_NANOS && gapEnds - System.nanoTime() > 0) {
            LockSupport.parkNanos(gapEnds - System.nanoTime());
        }
        if (gapEnds - System.nanoTime() <= 0) {
            heldNanos = 0;
        }
    }

    private void transact() {
        try {
            // A transaction that has read cannot wait for the write lock, so it takes that first.
            SqliteFile.executeOnceFree(connection, "BEGIN IMMEDIATE", retry);
        } catch (SQLException | RuntimeException e) {
            failAll(e);
            return;
        }
        long lockedAt = System.nanoTime();
        List<Job<?>> taken = new ArrayList<>();
        List<Runnable> announcements = new ArrayList<>();
        try {
            for (Job<?> job = nextJob();
                    job != null;
                    job = System.nanoTime() - lockedAt < TURN_NANOS ? nextJob() : null) {
                taken.add(job);
                announcements.add(job.runOn(new SqliteTables(connection)));
            }
            execute("COMMIT");
        } catch (SQLException | RuntimeException e) {
            rollBack(e);
            announcements = List.of(() -> taken.forEach(job -> fail(job, e)));
        }
        releasedAt = System.nanoTime();
        heldNanos += releasedAt - lockedAt;
        announcements.forEach(Runnable::run);
    }

    private void rollBack(Exception failure) {
        try {
            execute("ROLLBACK");
        } catch (SQLException noTransaction) {
            failure.addSuppressed(noTransaction);
        }
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
