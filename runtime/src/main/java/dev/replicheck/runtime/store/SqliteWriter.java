package dev.replicheck.runtime.store;

import dev.replicheck.runtime.internal.OutsideSimulation;
import dev.replicheck.runtime.store.JobQueue.Job;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a SQLite store's jobs on a thread of its own. Those that have queued up share one transaction, and so one wait for
 * the disk.
 *
 * <p>SQLite's write lock has no queue: whoever waits tries again now and then, and never gets it from a process that lets go
 * only for an instant. So a writer leaves a gap after each short turn, and the coordinator's tries several times in a gap,
 * which puts it ahead of other workers too.
 */
@OutsideSimulation("A real file is written on a real thread")
final class SqliteWriter {
    private static final Logger LOG = LoggerFactory.getLogger(SqliteStore.class);
    private static final long TURN_NANOS = Duration.ofMillis(20).toNanos();
    private static final long GAP_NANOS = Duration.ofMillis(2).toNanos();
    private static final Duration COORDINATORS_RETRY = Duration.ofNanos(GAP_NANOS / 5);
    private static final Duration WORKERS_RETRY = Duration.ofNanos(GAP_NANOS * 3 / 2);

    private final String file;
    private final Connection connection;
    private final SqliteTables tables;
    private final JobQueue jobs;
    private final Thread thread = new Thread(this::serve, "replicheck-sqlite");
    private volatile Duration retry = WORKERS_RETRY;
    private long heldNanos;
    private long releasedAt = System.nanoTime();

    SqliteWriter(String file, Connection connection, JobQueue jobs) {
        this.file = file;
        this.connection = connection;
        this.jobs = jobs;
        tables = new SqliteTables(connection);
        thread.setDaemon(true);
        thread.start();
    }

    void goAheadOfWorkers() {
        retry = COORDINATORS_RETRY;
    }

    void close() {
        jobs.close(List.of(thread));
    }

    private void serve() {
        try (connection) {
            while (jobs.await()) {
                leaveGapIfDue();
                transact();
            }
        } catch (SQLException e) {
            LOG.warn("The store {} did not close cleanly", file, e);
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
            jobs.failAll(e);
            return;
        }
        long lockedAt = System.nanoTime();
        List<Job<?>> taken = new ArrayList<>();
        List<Runnable> announcements = new ArrayList<>();
        try {
            for (Job<?> job = jobs.poll();
                    job != null;
                    job = System.nanoTime() - lockedAt < TURN_NANOS ? jobs.poll() : null) {
                taken.add(job);
                announcements.add(job.runOn(tables));
            }
            execute("COMMIT");
        } catch (SQLException | RuntimeException e) {
            rollBack(e);
            announcements = List.of(() -> taken.forEach(job -> jobs.fail(job, e)));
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
