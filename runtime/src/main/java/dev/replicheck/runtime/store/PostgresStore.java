package dev.replicheck.runtime.store;

import dev.replicheck.runtime.internal.OutsideSimulation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A store in PostgreSQL. It has a thread for each pooled connection, which runs one operation at a time. */
@OutsideSimulation("A real database is reached on real threads")
final class PostgresStore extends QueuedStore implements JdbcStore {
    private static final Logger LOG = LoggerFactory.getLogger(JdbcStore.class);

    private final PostgresPool pool;

    private PostgresStore(PostgresUrl url) {
        super(url.toString());
        pool = new PostgresPool(url);
        for (int number = 1; number <= PostgresPool.CONNECTIONS; number++) {
            startThread("replicheck-postgres-" + number, this::serve);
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
        return new PostgresStore(url);
    }

    @Override
    public void close() {
        finishJobs();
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
        while (awaitJob()) {
            Job<?> job = nextJob();
            if (job != null) {
                run(job);
            }
        }
    }

    private void run(Job<?> job) {
        Connection borrowed;
        try {
            borrowed = pool.borrow();
        } catch (SQLException e) {
            // The pool says only that it has timed out.
            SQLException why = e.getCause() instanceof SQLException cause ? cause : e;
            fail(job, why);
            failAll(why);
            return;
        }
        Runnable announcement;
        try (Connection connection = borrowed) {
            announcement = job.runOn(new PostgresTables(connection));
        } catch (SQLException | RuntimeException e) {
            announcement = () -> fail(job, e);
        }
        announcement.run();
    }
}
