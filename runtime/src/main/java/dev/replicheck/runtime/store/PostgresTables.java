package dev.replicheck.runtime.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.replicheck.runtime.entity.EntityId;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The operations of a {@link Store} on one pooled connection, in the tables of {@link PostgresSchema}.
 *
 * <p>A record changes in one statement that compares versions under its row's lock, so no two locks are held and nothing
 * can deadlock. A read after it may see a later version, as if the operation had come that much later. The directory's
 * transactions take turns on the row of {@code replicheck_store}. The pool rolls back one that fails.
 */
final class PostgresTables extends JdbcTables {
    private static final String UPSERT = "INSERT INTO replicheck_records AS old VALUES (?, ?, ?, ?, ?)"
            + " ON CONFLICT (entity) DO UPDATE SET line = excluded.line, epoch = excluded.epoch,"
            + " sequence = excluded.sequence";
    private static final String SAVE =
            UPSERT + ", data = excluded.data WHERE (old.epoch, old.sequence) <= (excluded.epoch, excluded.sequence)";
    private static final String RAISE =
            UPSERT + " WHERE (old.epoch, old.sequence) < (excluded.epoch, excluded.sequence)";

    PostgresTables(Connection connection) {
        super(connection);
    }

    @Override
    RecordVersion save(EntityId id, RecordVersion version, byte @Nullable [] data) throws SQLException {
        return write(SAVE, id, version, data)
                ? version
                : read(id, "NULL::bytea").version();
    }

    @Override
    StoredRecord restore(EntityId id, RecordVersion floor) throws SQLException {
        if (!floor.equals(ABSENT.version())) {
            write(RAISE, id, floor, null);
        }
        return read(id, "data");
    }

    @Override
    StoredDirectory openDirectory() throws SQLException {
        connection.setAutoCommit(false);
        long term = progress(
                        "UPDATE replicheck_store SET term = term + 1, batch = 0 RETURNING term, batch",
                        "replicheck_store")
                .term();
        Map<String, byte[]> rows = rowsOf("replicheck_directory");
        connection.commit();
        return new StoredDirectory(term, rows);
    }

    @Override
    boolean commitDirectory(long term, long batch, Map<String, byte @Nullable []> changes) throws SQLException {
        connection.setAutoCommit(false);
        Progress progress = progress("SELECT term, batch FROM replicheck_store FOR UPDATE", "replicheck_store");
        if (term == progress.term() && batch > progress.batch()) {
            apply(batch, changes);
        }
        connection.commit();
        return term == progress.term();
    }

    private void apply(long batch, Map<String, byte @Nullable []> changes) throws SQLException {
        update("UPDATE replicheck_store SET batch = ?", batch);
        try (PreparedStatement remove = connection.prepareStatement("DELETE FROM replicheck_directory WHERE key = ?");
                PreparedStatement put = connection.prepareStatement("INSERT INTO replicheck_directory VALUES (?, ?)"
                        + " ON CONFLICT (key) DO UPDATE SET value = excluded.value")) {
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

    private StoredRecord read(EntityId id, String data) throws SQLException {
        return read("SELECT line, epoch, sequence, " + data + " FROM replicheck_records WHERE entity = ?", id);
    }
}
