package dev.replicheck.runtime.store;

import dev.replicheck.runtime.entity.EntityId;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The operations of a {@link Store} in SQL, on one connection. */
abstract class JdbcTables {
    /** What an id without a row holds. No version is before this one. */
    static final StoredRecord ABSENT = new StoredRecord(new RecordVersion(0, 0, 0), null);

    record Progress(long term, long batch) {}

    final Connection connection;

    JdbcTables(Connection connection) {
        this.connection = connection;
    }

    abstract RecordVersion save(EntityId id, RecordVersion version, byte @Nullable [] data) throws SQLException;

    abstract StoredRecord restore(EntityId id, RecordVersion floor) throws SQLException;

    abstract StoredDirectory openDirectory() throws SQLException;

    abstract boolean commitDirectory(long term, long batch, Map<String, byte @Nullable []> changes) throws SQLException;

    /** Runs a query that gives one value. */
    static String ask(Statement sql, String query) throws SQLException {
        try (ResultSet row = sql.executeQuery(query)) {
            if (!row.next()) {
                throw new SQLException("it is damaged: no row answers " + query);
            }
            return row.getString(1);
        }
    }

    /** Runs a query that takes an id, and gives a line, an epoch, a sequence and data. */
    StoredRecord read(String sql, EntityId id) throws SQLException {
        try (PreparedStatement query = connection.prepareStatement(sql)) {
            query.setLong(1, id.value());
            try (ResultSet row = query.executeQuery()) {
                return row.next()
                        ? new StoredRecord(
                                new RecordVersion(row.getInt(1), row.getInt(2), row.getLong(3)), row.getBytes(4))
                        : ABSENT;
            }
        }
    }

    /** Runs a statement that takes a record's five columns, and returns whether it changed a row. */
    boolean write(String sql, EntityId id, RecordVersion version, byte @Nullable [] data) throws SQLException {
        return update(sql, id.value(), version.line(), version.epoch(), version.sequence(), data) == 1;
    }

    Map<String, byte[]> rowsOf(String table) throws SQLException {
        Map<String, byte[]> rows = new TreeMap<>();
        try (PreparedStatement query = connection.prepareStatement("SELECT key, value FROM " + table);
                ResultSet row = query.executeQuery()) {
            while (row.next()) {
                Object key = row.getObject("key");
                rows.put(
                        key instanceof byte[] utf8 ? new String(utf8, StandardCharsets.UTF_8) : (String) key,
                        row.getBytes("value"));
            }
        }
        return rows;
    }

    /** Runs a statement that gives the one row of {@code table}. */
    Progress progress(String sql, String table) throws SQLException {
        try (PreparedStatement query = connection.prepareStatement(sql);
                ResultSet row = query.executeQuery()) {
            if (!row.next()) {
                throw new SQLException("The table " + table + " has lost its row");
            }
            return new Progress(row.getLong("term"), row.getLong("batch"));
        }
    }

    int update(String sql, @Nullable Object... values) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < values.length; i++) {
                statement.setObject(i + 1, values[i]);
            }
            return statement.executeUpdate();
        }
    }
}
