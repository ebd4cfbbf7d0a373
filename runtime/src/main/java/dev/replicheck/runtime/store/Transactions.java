package dev.replicheck.runtime.store;

import dev.replicheck.runtime.internal.OutsideSimulation;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs work on a connection's own thread. What has queued up shares one transaction, and so one wait for the disk. */
@OutsideSimulation("A real file is written on a real thread")
final class Transactions {
    static final int MAX_QUEUED = 16_384;
    private static final int MAX_PER_TRANSACTION = 256;
    private static final Logger LOG = LoggerFactory.getLogger(SqliteStore.class);

    interface Work<T> {
        T run() throws SQLException;
    }

    private record Job<T>(Work<T> work, CompletableFuture<T> result) {
        /** Does the work, and returns what announces its result. */
        Runnable run() throws SQLException {
            T value = work.run();
            return () -> result.complete(value);
        }
    }

    private final Path file;
    private final Connection connection;
    private final Thread thread = new Thread(this::serve, "replicheck-sqlite");
    private final Queue<Job<?>> queue = new ArrayDeque<>();
    private boolean closed;

    Transactions(Path file, Connection connection) {
        this.file = file;
        this.connection = connection;
        thread.setDaemon(true);
        thread.start();
    }

    synchronized <T> CompletionStage<T> submit(Work<T> work) {
        if (closed) {
            return CompletableFuture.failedStage(new IOException("The store " + file + " is closed"));
        }
        if (queue.size() == MAX_QUEUED) {
            return CompletableFuture.failedStage(
                    new IOException("The store " + file + " has " + MAX_QUEUED + " operations waiting already"));
        }
        Job<T> job = new Job<>(work, new CompletableFuture<>());
        queue.add(job);
        notifyAll();
        return job.result();
    }

    void close() {
        synchronized (this) {
            closed = true;
            notifyAll();
        }
        try {
            if (Thread.currentThread() != thread) {
                thread.join();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void serve() {
        try (connection) {
            for (List<Job<?>> jobs = take(); !jobs.isEmpty(); jobs = take()) {
                commit(jobs);
            }
        } catch (SQLException e) {
            LOG.warn("The store {} did not close cleanly", file, e);
        }
    }

    /** Waits for jobs. None means that the store is closed. */
    private synchronized List<Job<?>> take() {
        while (queue.isEmpty() && !closed) {
            try {
                wait();
            } catch (InterruptedException e) {
                closed = true;
            }
        }
        List<Job<?>> jobs = new ArrayList<>();
        while (!queue.isEmpty() && jobs.size() < MAX_PER_TRANSACTION) {
            jobs.add(queue.remove());
        }
        return jobs;
    }

    private void commit(List<Job<?>> jobs) {
        List<Runnable> announcements = new ArrayList<>();
        try {
            // Taking the write lock first lets SQLite wait for other processes, which it cannot do once it has read.
            execute("BEGIN IMMEDIATE");
            for (Job<?> job : jobs) {
                announcements.add(job.run());
            }
            execute("COMMIT");
        } catch (SQLException | RuntimeException e) {
            IOException failure = new IOException("The store " + file + " failed: " + e.getMessage(), e);
            rollBack(failure);
            jobs.forEach(job -> job.result().completeExceptionally(failure));
            return;
        }
        announcements.forEach(Runnable::run);
    }

    private void rollBack(IOException failure) {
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
