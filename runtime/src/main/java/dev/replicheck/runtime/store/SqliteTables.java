package dev.replicheck.runtime.store;

import dev.replicheck.runtime.entity.EntityId;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The operations of a {@link Store} in SQL. The caller holds the write lock, which makes each of them atomic.
 *
 * <p>{@link SqliteFile} has the schema. A deleted record keeps its row with null data, so that an older save stays
 * refused. {@code directory_term} has one row, which fences an earlier coordinator.
 */
final class SqliteTables {
    private final Connection connection;

    SqliteTables(Connection connection) {
        this.connection = connection;
    }

    RecordVersion save(EntityId id, RecordVersion version, byte @Nullable [] data) throws SQLException {
        StoredRecord stored = read(id);
        if (version.isBefore(stored.version())) {
            return stored.version();
        }
        write(id, new StoredRecord(version, data));
        return version;
    }

    StoredRecord restore(EntityId id, RecordVersion floor) throws SQLException {
        StoredRecord stored = read(id);
        if (!stored.version().isBefore(floor)) {
            return stored;
        }
        StoredRecord raised = new StoredRecord(floor, stored.data());
        write(id, raised);
        return raised;
    }

    StoredDirectory openDirectory() throws SQLException {
        update("UPDATE directory_term SET term = term + 1, batch = 0");
        Map<String, byte[]> rows = new TreeMap<>();
        try (PreparedStatement query = connection.prepareStatement("SELECT key, value FROM directory");
                ResultSet row = query.executeQuery()) {
            while (row.next()) {
                rows.put(row.getString("key"), row.getBytes("value"));
            }
        }
        return new StoredDirectory(progress().term(), rows);
    }

    boolean commitDirectory(long term, long batch, Map<String, byte @Nullable []> changes) throws SQLException {
        Progress progress = progress();
        if (term != progress.term()) {
            return false;
        }
        if (batch > progress.batch()) {
            update("UPDATE directory_term SET batch = ?", batch);
            for (Map.Entry<String, byte @Nullable []> change : changes.entrySet()) {
                if (change.getValue() == null) {
                    update("DELETE FROM directory WHERE key = ?", change.getKey());
                } else {
                    update("REPLACE INTO directory VALUES (?, ?)", change.getKey(), change.getValue());
                }
            }
        }
        return true;
    }

    private record Progress(long term, long batch) {}

    private Progress progress() throws SQLException {
        try (PreparedStatement query = connection.prepareStatement("SELECT term, batch FROM directory_term");
                ResultSet row = query.executeQuery()) {
            if (!row.next()) {
                throw new SQLException("The table directory_term has lost its row");
            }
            return new Progress(row.getLong("term"), row.getLong("batch"));
        }
    }

    private StoredRecord read(EntityId id) throws SQLException {
        return StoredRecords.read(connection, "SELECT line, epoch, sequence, data FROM records WHERE entity = ?", id);
    }

    private void write(EntityId id, StoredRecord record) throws SQLException {
        RecordVersion version = record.version();
        update(
                "REPLACE INTO records VALUES (?, ?, ?, ?, ?)",
                id.value(),
                version.line(),
                version.epoch(),
                version.sequence(),
                record.data());
    }

    private void update(String sql, @Nullable Object... values) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < values.length; i++) {
                statement.setObject(i + 1, values[i]);
            }
            statement.executeUpdate();
        }
    }
}
