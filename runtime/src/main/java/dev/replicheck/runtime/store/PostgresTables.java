package dev.replicheck.runtime.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.replicheck.runtime.entity.EntityId;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The operations of a {@link Store} on one pooled connection, in the tables of {@link PostgresSchema}.
 *
 * <p>A record changes in one statement that compares versions under its row's lock, so no two locks are held and nothing
 * can deadlock. A read after it may see a later version, as if the operation had come that much later. The directory's
 * transactions take turns on the row of {@code replicheck_store}. The pool rolls back one that fails.
 */
final class PostgresTables {
    private static final String UPSERT = "INSERT INTO replicheck_records AS old VALUES (?, ?, ?, ?, ?)"
            + " ON CONFLICT (entity) DO UPDATE SET line = excluded.line, epoch = excluded.epoch,"
            + " sequence = excluded.sequence";
    private static final String SAVE =
            UPSERT + ", data = excluded.data WHERE (old.epoch, old.sequence) <= (excluded.epoch, excluded.sequence)";
    private static final String RAISE =
            UPSERT + " WHERE (old.epoch, old.sequence) < (excluded.epoch, excluded.sequence)";

    private final Connection connection;

    PostgresTables(Connection connection) {
        this.connection = connection;
    }

    RecordVersion save(EntityId id, RecordVersion version, byte @Nullable [] data) throws SQLException {
        return write(SAVE, id, version, data)
                ? version
                : read(id, "NULL::bytea").version();
    }

    StoredRecord restore(EntityId id, RecordVersion floor) throws SQLException {
        if (!floor.equals(StoredRecords.ABSENT.version())) {
            write(RAISE, id, floor, null);
        }
        return read(id, "data");
    }

    StoredDirectory openDirectory() throws SQLException {
        connection.setAutoCommit(false);
        long term = progress("UPDATE replicheck_store SET term = term + 1, batch = 0 RETURNING term, batch")
                .term();
        Map<String, byte[]> rows = new TreeMap<>();
        try (PreparedStatement query = connection.prepareStatement("SELECT key, value FROM replicheck_directory");
                ResultSet row = query.executeQuery()) {
            while (row.next()) {
                rows.put(new String(row.getBytes("key"), UTF_8), row.getBytes("value"));
            }
        }
        connection.commit();
        return new StoredDirectory(term, rows);
    }

    boolean commitDirectory(long term, long batch, Map<String, byte @Nullable []> changes) throws SQLException {
        connection.setAutoCommit(false);
        Progress progress = progress("SELECT term, batch FROM replicheck_store FOR UPDATE");
        if (term == progress.term() && batch > progress.batch()) {
            apply(batch, changes);
        }
        connection.commit();
        return term == progress.term();
    }

    private void apply(long batch, Map<String, byte @Nullable []> changes) throws SQLException {
        try (PreparedStatement advance = connection.prepareStatement("UPDATE replicheck_store SET batch = ?");
                PreparedStatement remove =
                        connection.prepareStatement("DELETE FROM replicheck_directory WHERE key = ?");
                PreparedStatement put = connection.prepareStatement("INSERT INTO replicheck_directory VALUES (?, ?)"
                        + " ON CONFLICT (key) DO UPDATE SET value = excluded.value")) {
            advance.setLong(1, batch);
            advance.executeUpdate();
            for (Map.Entry<String, byte @Nullable []> change : changes.entrySet()) {
                PreparedStatement statement = change.getValue() == null ? remove : put;
                statement.setBytes(1, change.getKey().getBytes(UTF_8));
                if (statement == put) {
                    put.setBytes(2, change.getValue());
                }
                statement.addBatch();
            }
            remove.executeBatch();
            put.executeBatch();
        }
    }

    private record Progress(long term, long batch) {}

    private Progress progress(String sql) throws SQLException {
        try (PreparedStatement query = connection.prepareStatement(sql);
                ResultSet row = query.executeQuery()) {
            if (!row.next()) {
                throw new SQLException("The table replicheck_store has lost its row");
            }
            return new Progress(row.getLong("term"), row.getLong("batch"));
        }
    }

    private boolean write(String sql, EntityId id, RecordVersion version, byte @Nullable [] data) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            statement.setLong(1, id.value());
            statement.setInt(2, version.line());
            statement.setInt(3, version.epoch());
            statement.setLong(4, version.sequence());
            statement.setBytes(5, data);
            return statement.executeUpdate() == 1;
        }
    }

    private StoredRecord read(EntityId id, String data) throws SQLException {
        return StoredRecords.read(
                connection, "SELECT line, epoch, sequence, " + data + " FROM replicheck_records WHERE entity = ?", id);
    }
}
