package dev.replicheck.runtime.store;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.OutsideSimulation;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * A store whose operations wait in a queue for its threads. The directory's go ahead of records, since the whole cluster
 * waits for them, and a coordinator may share its process's store with a worker. It copies arrays, which the caller may
 * change meanwhile.
 */
@OutsideSimulation("Real threads wait here")
abstract class QueuedStore implements Store {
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

    private final String description;
    private final List<Thread> threads = new ArrayList<>();
    private final Object lock = new Object();
    private final Queue<Job<?>> directory = new ArrayDeque<>();
    private final Queue<Job<?>> records = new ArrayDeque<>();
    private boolean closed;

    QueuedStore(String description) {
        this.description = description;
    }

    @Override
    public CompletionStage<RecordVersion> save(EntityId id, RecordVersion version, byte @Nullable [] data) {
        byte[] copy = data == null ? null : data.clone();
        return add(records, tables -> tables.save(id, version, copy));
    }

    @Override
    public CompletionStage<StoredRecord> restore(EntityId id, int line, int epoch) {
        return add(records, tables -> tables.restore(id, new RecordVersion(line, epoch, 0)));
    }

    @Override
    public CompletionStage<StoredDirectory> openDirectory() {
        return add(directory, JdbcTables::openDirectory);
    }

    @Override
    public CompletionStage<Boolean> commitDirectory(long term, long batch, Map<String, byte @Nullable []> changes) {
        Map<String, byte @Nullable []> copy = new LinkedHashMap<>();
        changes.forEach((key, value) -> copy.put(key, value == null ? null : value.clone()));
        return add(directory, tables -> tables.commitDirectory(term, batch, copy));
    }

    @Override
    public String description() {
        return description;
    }

    void startThread(String name, Runnable serve) {
        Thread thread = new Thread(serve, name);
        thread.setDaemon(true);
        threads.add(thread);
        thread.start();
    }

    /** Waits until there is a job, and returns false if there will be no more. */
    boolean awaitJob() {
        synchronized (lock) {
            while (directory.isEmpty() && records.isEmpty()) {
                if (closed) {
                    return false;
                }
                try {
                    lock.wait();
                } catch (InterruptedException e) {
                    closed = true;
                }
            }
            return true;
        }
    }

    @Nullable
    Job<?> nextJob() {
        synchronized (lock) {
            return directory.isEmpty() ? records.poll() : directory.poll();
        }
    }

    void fail(Job<?> job, Exception cause) {
        job.result()
                .completeExceptionally(
                        new IOException("The store " + description + " failed: " + cause.getMessage(), cause));
    }

    /** Fails what waits, since the database cannot be had. Each job would take as long to find that out for itself. */
    void failAll(Exception cause) {
        List<Job<?>> failed = new ArrayList<>();
        synchronized (lock) {
            for (Job<?> job = nextJob(); job != null; job = nextJob()) {
                failed.add(job);
            }
        }
        failed.forEach(job -> fail(job, cause));
    }

    /** Takes no more jobs, and waits for the threads to do those that it has. */
    void finishJobs() {
        synchronized (lock) {
            closed = true;
            lock.notifyAll();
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

    private <T> CompletionStage<T> add(Queue<Job<?>> lane, Work<T> work) {
        synchronized (lock) {
            if (closed || lane.size() == MAX_QUEUED) {
                String why = closed ? " is closed" : " has " + MAX_QUEUED + " operations waiting already";
                return CompletableFuture.failedStage(new IOException("The store " + description + why));
            }
            Job<T> job = new Job<>(work, new CompletableFuture<>());
            lane.add(job);
            lock.notifyAll();
            return job.result();
        }
    }
}
