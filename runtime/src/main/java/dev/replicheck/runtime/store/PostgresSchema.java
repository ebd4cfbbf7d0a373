package dev.replicheck.runtime.store;

import static dev.replicheck.runtime.store.JdbcTables.ask;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The tables of a store in PostgreSQL, which lie in the connection's current schema.
 *
 * <p>{@code replicheck_store} has one row, with the schema's version and the term that fences an earlier coordinator. A
 * deleted record keeps its row with null data. The directory's keys are UTF-8 bytes, since they hold players' names, which
 * a database's own encoding may not be able to.
 */
final class PostgresSchema {
    private static final Logger LOG = LoggerFactory.getLogger(JdbcStore.class);
    private static final int VERSION = 1;
    private static final long CREATION_LOCK = 0x52504C43; // "RPLC"

    private static final List<String> TABLES = List.of(
            "CREATE TABLE replicheck_store (version integer NOT NULL, term bigint NOT NULL, batch bigint NOT NULL)",
            "CREATE TABLE replicheck_records (entity bigint PRIMARY KEY, line integer NOT NULL,"
                    + " epoch integer NOT NULL, sequence bigint NOT NULL, data bytea)",
            "CREATE TABLE replicheck_directory (key bytea PRIMARY KEY, value bytea NOT NULL)",
            "INSERT INTO replicheck_store VALUES (" + VERSION + ", 0, 0)");

    private PostgresSchema() {}

    /** Opens a connection on which an answered commit is on the disk, whatever the server's defaults are. */
    static Connection connect(PostgresUrl url) throws SQLException {
        Connection connection = url.connect();
        try (Statement sql = connection.createStatement()) {
            sql.execute("SELECT set_config('synchronous_commit', 'on', false)"
                    + " WHERE current_setting('synchronous_commit') = 'off';"
                    + " SET default_transaction_isolation = 'read committed';"
                    + " SET statement_timeout = '30s';"
                    // A coordinator that is paused or cut off must not keep its successor from the directory.
                    + " SET idle_in_transaction_session_timeout = '10s'");
            return connection;
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    /** Recognises the store, or creates it and returns true. The caller has begun a transaction, and commits it. */
    static boolean prepare(Connection connection, PostgresUrl url) throws SQLException {
        try (Statement sql = connection.createStatement()) {
            if (ask(sql, "SHOW transaction_read_only").equals("on")) {
                throw new SQLException("the database is read-only, as a standby is");
            }
            if (ask(sql, "SHOW fsync").equals("off")) {
                LOG.warn("{} runs with fsync off, so a power cut can lose saves that it has acknowledged", url);
            }
            // So that one of several processes that start together creates the tables.
            sql.execute("SELECT pg_advisory_xact_lock(" + CREATION_LOCK + ")");
            String find = "SELECT count(*) FROM pg_tables WHERE tablename = 'replicheck_store'"
                    + " AND schemaname = ANY (current_schemas(false))";
            if (ask(sql, find).equals("0")) {
                for (String statement : TABLES) {
                    sql.execute(statement);
                }
                return true;
            }
            String version = ask(sql, "SELECT version FROM replicheck_store");
            if (!version.equals(Integer.toString(VERSION))) {
                throw new SQLException("it has schema version " + version + ", and this release reads " + VERSION);
            }
            return false;
        }
    }
}
