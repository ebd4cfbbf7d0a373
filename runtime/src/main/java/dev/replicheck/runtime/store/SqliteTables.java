package dev.replicheck.runtime.store;

import dev.replicheck.runtime.entity.EntityId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The operations of a {@link Store} in SQL. The caller holds the write lock, which makes each of them atomic.
 *
 * <p>{@link SqliteFile} has the schema. A deleted record keeps its row with null data, so that an older save stays
 * refused. {@code directory_term} has one row, which fences an earlier coordinator.
 */
final class SqliteTables extends JdbcTables {
    private static final String READ = "SELECT line, epoch, sequence, data FROM records WHERE entity = ?";
    private static final String WRITE = "REPLACE INTO records VALUES (?, ?, ?, ?, ?)";

    SqliteTables(Connection connection) {
        super(connection);
    }

    @Override
    RecordVersion save(EntityId id, RecordVersion version, byte @Nullable [] data) throws SQLException {
        StoredRecord stored = read(READ, id);
        if (version.isBefore(stored.version())) {
            return stored.version();
        }
        write(WRITE, id, version, data);
        return version;
    }

    @Override
    StoredRecord restore(EntityId id, RecordVersion floor) throws SQLException {
        StoredRecord stored = read(READ, id);
        if (!stored.version().isBefore(floor)) {
            return stored;
        }
        write(WRITE, id, floor, stored.data());
        return new StoredRecord(floor, stored.data());
    }

    @Override
    StoredDirectory openDirectory() throws SQLException {
        update("UPDATE directory_term SET term = term + 1, batch = 0");
        return new StoredDirectory(progress().term(), rowsOf("directory"));
    }

    @Override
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

    private Progress progress() throws SQLException {
        return progress("SELECT term, batch FROM directory_term", "directory_term");
    }
}
