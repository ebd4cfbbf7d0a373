package dev.replicheck.runtime.store;

import static dev.replicheck.runtime.store.JdbcTables.ask;

import dev.replicheck.runtime.internal.OutsideSimulation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Opens a store's file: recognises it, or gives an empty one the schema. */
@OutsideSimulation("It waits for other processes' locks on a real file")
final class SqliteFile {
    private static final Logger LOG = LoggerFactory.getLogger(SqliteStore.class);
    private static final int APPLICATION_ID = 0x52504C43; // "RPLC"
    private static final int SCHEMA_VERSION = 1;
    private static final int SQLITE_BUSY = 5;
    private static final int SQLITE_NOTADB = 26;
    private static final Duration LOCK_WAIT = Duration.ofSeconds(30);
    private static final Duration SHORT_WAIT = Duration.ofSeconds(1);
    private static final Duration LOCK_RETRY = Duration.ofMillis(10);

    private static final List<String> SCHEMA = List.of(
            "CREATE TABLE records (entity INTEGER PRIMARY KEY, line INTEGER NOT NULL, epoch INTEGER NOT NULL,"
                    + " sequence INTEGER NOT NULL, data BLOB) STRICT",
            "CREATE TABLE directory (key TEXT PRIMARY KEY, value BLOB NOT NULL) STRICT",
            "CREATE TABLE directory_term (term INTEGER NOT NULL, batch INTEGER NOT NULL) STRICT",
            "INSERT INTO directory_term VALUES (0, 0)",
            "PRAGMA application_id = " + APPLICATION_ID,
            "PRAGMA user_version = " + SCHEMA_VERSION);

    private SqliteFile() {}

    static Connection open(Path file) {
        Path folder = file.toAbsolutePath().getParent();
        if (Files.isDirectory(file)) {
            throw refusal(file, "it is a folder");
        }
        if (folder != null && !Files.isDirectory(folder)) {
            throw refusal(file, "its folder does not exist");
        }
        return connect(file, file, true);
    }

    /** Opens a copy of a file that must be a store already. Errors name the original. */
    static Connection openCopy(Path copy, Path original) {
        return connect(copy, original, false);
    }

    /** Runs a statement that needs a lock, and tries again at this interval while another connection has that. */
    static void executeOnceFree(Connection connection, String statement, Duration retry) throws SQLException {
        long start = System.nanoTime();
        while (true) {
            try (Statement sql = connection.createStatement()) {
                sql.execute(statement);
                return;
            } catch (SQLException e) {
                long waited = System.nanoTime() - start;
                if (e.getErrorCode() != SQLITE_BUSY || waited > LOCK_WAIT.toNanos()) {
                    throw e;
                }
                // A lock that is held for this long is no busy worker's, so there is no gap to catch.
                LockSupport.parkNanos((waited < SHORT_WAIT.toNanos() ? retry : LOCK_RETRY).toNanos());
            }
        }
    }

    private static Connection connect(Path actual, Path file, boolean mayCreate) {
        // In a URI, a '?' in the file's name is escaped and cannot start the driver's options.
        String url = "jdbc:sqlite:" + actual.toUri().toASCIIString();
        try {
            Connection connection = driver(url).connect(url, new Properties());
            try (Statement sql = connection.createStatement()) {
                prepare(file, sql, mayCreate);
            } catch (SQLException | RuntimeException e) {
                connection.close();
                throw e;
            }
            return connection;
        } catch (SQLException e) {
            throw refusal(file, e.getErrorCode() == SQLITE_NOTADB ? "it is not a SQLite database" : e.toString());
        }
    }

    private static Driver driver(String url) {
        try {
            return DriverManager.getDriver(url);
        } catch (SQLException e) {
            throw new IllegalStateException("SqliteStore needs a driver: add the dependency org.xerial:sqlite-jdbc", e);
        }
    }

    private static void prepare(Path file, Statement sql, boolean mayCreate) throws SQLException {
        sql.execute("PRAGMA busy_timeout = " + LOCK_WAIT.toMillis());
        sql.execute("PRAGMA synchronous = FULL");
        // On macOS a plain fsync stops at the drive's cache. Other systems ignore this.
        sql.execute("PRAGMA fullfsync = ON");
        // Under the write lock, so that one of several processes that start together creates the schema.
        sql.execute("BEGIN IMMEDIATE");
        int application = Integer.parseInt(ask(sql, "PRAGMA application_id"));
        int version = Integer.parseInt(ask(sql, "PRAGMA user_version"));
        if (application == 0
                && version == 0
                && ask(sql, "SELECT count(*) FROM sqlite_schema").equals("0")) {
            if (!mayCreate) {
                throw refusal(file, "it is empty");
            }
            for (String statement : SCHEMA) {
                sql.execute(statement);
            }
            LOG.warn("Created a new, empty store in {}", file.toAbsolutePath());
        } else if (application != APPLICATION_ID) {
            throw refusal(file, "it is another application's SQLite database");
        } else if (version != SCHEMA_VERSION) {
            throw refusal(file, "it has schema version " + version + ", and this release reads " + SCHEMA_VERSION);
        }
        sql.execute("COMMIT");
        // SQLite does not apply the busy time-out to this change of mode.
        executeOnceFree(sql.getConnection(), "PRAGMA journal_mode = WAL", LOCK_RETRY);
        // Its own waiting soon tries only ten times a second, so from here on the caller does that.
        sql.execute("PRAGMA busy_timeout = 0");
    }

    private static UncheckedIOException refusal(Path file, String reason) {
        return new UncheckedIOException("Cannot open " + file + " as a store: " + reason, new IOException(reason));
    }
}
