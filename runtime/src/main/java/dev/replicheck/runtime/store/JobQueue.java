package dev.replicheck.runtime.store;

import dev.replicheck.runtime.internal.OutsideSimulation;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * The operations that wait for a store's threads. The directory's go ahead of records, since the whole cluster waits for
 * them, and a coordinator may share its process's store with a worker.
 */
@OutsideSimulation("Real threads wait here")
final class JobQueue {
    static final int MAX_QUEUED = 16_384;

    interface Work<T> {
        T runOn(JdbcTables tables) throws SQLException;
    }

    record Job<T>(Work<T> work, CompletableFuture<T> result) {
        /** Does the work, and returns what announces its result. */
        Runnable runOn(JdbcTables tables) throws SQLException {
            T value = work.runOn(tables);
            return () -> result.complete(value);
        }
    }

    private final String store;
    private final Queue<Job<?>> directory = new ArrayDeque<>();
    private final Queue<Job<?>> records = new ArrayDeque<>();
    private boolean closed;

    JobQueue(String store) {
        this.store = store;
    }

    <T> CompletionStage<T> onDirectory(Work<T> work) {
        return add(directory, work);
    }

    <T> CompletionStage<T> onRecord(Work<T> work) {
        return add(records, work);
    }

    /** Waits until there is a job, and returns false if there will be no more. */
    synchronized boolean await() {
        while (directory.isEmpty() && records.isEmpty()) {
            if (closed) {
                return false;
            }
            try {
                wait();
            } catch (InterruptedException e) {
                closed = true;
            }
        }
        return true;
    }

    synchronized @Nullable Job<?> poll() {
        return directory.isEmpty() ? records.poll() : directory.poll();
    }

    void fail(Job<?> job, Exception cause) {
        job.result()
                .completeExceptionally(new IOException("The store " + store + " failed: " + cause.getMessage(), cause));
    }

    /** Fails what waits, since the database cannot be had. Each job would take as long to find that out for itself. */
    void failAll(Exception cause) {
        Queue<Job<?>> failed = new ArrayDeque<>();
        synchronized (this) {
            for (Job<?> job = poll(); job != null; job = poll()) {
                failed.add(job);
            }
        }
        failed.forEach(job -> fail(job, cause));
    }

    /** Takes no more jobs, and waits for the threads to do those that it has. */
    void close(Iterable<Thread> threads) {
        synchronized (this) {
            closed = true;
            notifyAll();
        }
        try {
            for (Thread thread : threads) {
                if (thread != Thread.currentThread()) {
                    thread.join();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized <T> CompletionStage<T> add(Queue<Job<?>> lane, Work<T> work) {
        if (closed) {
            return CompletableFuture.failedStage(new IOException("The store " + store + " is closed"));
        }
        if (lane.size() == MAX_QUEUED) {
            return CompletableFuture.failedStage(
                    new IOException("The store " + store + " has " + MAX_QUEUED + " operations waiting already"));
        }
        Job<T> job = new Job<>(work, new CompletableFuture<>());
        lane.add(job);
        notifyAll();
        return job.result();
    }
}
