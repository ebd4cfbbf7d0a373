package dev.replicheck.runtime.store;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.OutsideSimulation;
import dev.replicheck.runtime.store.JobQueue.Job;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A store in PostgreSQL. It has a thread for each pooled connection, which runs one operation at a time. */
@OutsideSimulation("A real database is reached on real threads")
final class PostgresStore implements JdbcStore {
    private static final Logger LOG = LoggerFactory.getLogger(JdbcStore.class);

    private final String description;
    private final PostgresPool pool;
    private final JobQueue<PostgresTables> jobs;
    private final List<Thread> threads = new ArrayList<>();

    private PostgresStore(PostgresUrl url) {
        description = url.toString();
        pool = new PostgresPool(url);
        jobs = new JobQueue<>(description);
        for (int number = 1; number <= PostgresPool.CONNECTIONS; number++) {
            Thread thread = new Thread(this::serve, "replicheck-postgres-" + number);
            thread.setDaemon(true);
            threads.add(thread);
        }
    }

    static PostgresStore open(PostgresUrl url) {
        requireDependencies();
        try (Connection connection = PostgresSchema.connect(url)) {
            connection.setAutoCommit(false);
            boolean isNew = PostgresSchema.prepare(connection, url);
            connection.commit();
            if (isNew) {
                LOG.warn("Created a new, empty store in {}", url);
            }
        } catch (SQLException e) {
            throw new UncheckedIOException("Cannot open " + url + " as a store: " + e.getMessage(), new IOException(e));
        }
        PostgresStore store = new PostgresStore(url);
        store.threads.forEach(Thread::start);
        return store;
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
        return jobs.onDirectory(PostgresTables::openDirectory);
    }

    @Override
    public CompletionStage<Boolean> commitDirectory(long term, long batch, Map<String, byte @Nullable []> changes) {
        Map<String, byte @Nullable []> copy = StoredRecords.copyOf(changes);
        return jobs.onDirectory(tables -> tables.commitDirectory(term, batch, copy));
    }

    @Override
    public String description() {
        return description;
    }

    @Override
    public void close() {
        jobs.close(threads);
        pool.close();
    }

    private static void requireDependencies() {
        List<String> missing = new ArrayList<>();
        if (!PostgresUrl.hasDriver()) {
            missing.add("org.postgresql:postgresql");
        }
        try {
            Class.forName("com.zaxxer.hikari.HikariDataSource", false, PostgresStore.class.getClassLoader());
        } catch (ClassNotFoundException e) {
            missing.add("com.zaxxer:HikariCP");
        }
        if (!missing.isEmpty()) {
            throw new IllegalStateException(
                    "A store in PostgreSQL needs more on the class path: add " + String.join(" and ", missing));
        }
    }

    private void serve() {
        while (jobs.await()) {
            Job<PostgresTables, ?> job = jobs.poll();
            if (job != null) {
                run(job);
            }
        }
    }

    private void run(Job<PostgresTables, ?> job) {
        Connection borrowed;
        try {
            borrowed = pool.borrow();
        } catch (SQLException e) {
            // The pool says only that it has timed out.
            SQLException why = e.getCause() instanceof SQLException cause ? cause : e;
            jobs.fail(job, why);
            jobs.failAll(why);
            return;
        }
        Runnable announcement;
        try (Connection connection = borrowed) {
            announcement = job.runOn(new PostgresTables(connection));
        } catch (SQLException | RuntimeException e) {
            announcement = () -> jobs.fail(job, e);
        }
        announcement.run();
    }
}
