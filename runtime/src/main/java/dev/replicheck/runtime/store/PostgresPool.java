package dev.replicheck.runtime.store;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import javax.sql.DataSource;

/** A store's connections. Only this class uses HikariCP, so the others load without it. */
final class PostgresPool {
    static final int CONNECTIONS = 4;

    private static final Duration CONNECTION_WAIT = Duration.ofSeconds(5);

    private final HikariDataSource pool;

    PostgresPool(PostgresUrl url) {
        HikariConfig config = new HikariConfig();
        config.setPoolName("replicheck-postgres-pool");
        config.setDataSource(new Source(url));
        config.setMaximumPoolSize(CONNECTIONS);
        config.setMinimumIdle(1);
        config.setConnectionTimeout(CONNECTION_WAIT.toMillis());
        config.setValidationTimeout(CONNECTION_WAIT.toMillis() / 2);
        config.setInitializationFailTimeout(-1);
        pool = new HikariDataSource(config);
    }

    Connection borrow() throws SQLException {
        return pool.getConnection();
    }

    void close() {
        pool.close();
    }

    /**
     * Makes connections for the pool, which thus has no password to log with its settings. It is no pool itself: its
     * superclass only supplies the rest of {@link DataSource}.
     */
    private static final class Source extends HikariDataSource {
        private final PostgresUrl url;

        Source(PostgresUrl url) {
            this.url = url;
        }

        @Override
        public Connection getConnection() throws SQLException {
            return PostgresSchema.connect(url);
        }
    }
}
