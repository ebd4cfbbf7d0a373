package dev.replicheck.runtime.store;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.time.Duration;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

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

    /** Makes connections for the pool, which thus has no password to log with its settings. */
    private record Source(PostgresUrl url) implements DataSource {
        @Override
        public Connection getConnection() throws SQLException {
            return PostgresSchema.connect(url);
        }

        @Override
        public Connection getConnection(String user, String password) throws SQLException {
            throw new SQLFeatureNotSupportedException("The URL names the user");
        }

        @Override
        public @Nullable PrintWriter getLogWriter() {
            return null;
        }

        @Override
        public void setLogWriter(PrintWriter out) {}

        @Override
        public int getLoginTimeout() {
            return 0;
        }

        @Override
        public void setLoginTimeout(int seconds) {}

        @Override
        public Logger getParentLogger() throws SQLFeatureNotSupportedException {
            throw new SQLFeatureNotSupportedException();
        }

        @Override
        public <T> T unwrap(Class<T> type) throws SQLException {
            throw new SQLException("It wraps nothing");
        }

        @Override
        public boolean isWrapperFor(Class<?> type) {
            return false;
        }
    }
}
