package dev.replicheck.runtime.store;

import dev.replicheck.runtime.entity.EntityId;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the stores on both databases do alike with records and rows. */
final class StoredRecords {
    /** What an id without a row holds. No version is before this one. */
    static final StoredRecord ABSENT = new StoredRecord(new RecordVersion(0, 0, 0), null);

    private StoredRecords() {}

    /** Runs a query that takes an id, and gives a line, an epoch, a sequence and data. */
    static StoredRecord read(Connection connection, String sql, EntityId id) throws SQLException {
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

    /** The caller may change its arrays while an operation waits. */
    static byte @Nullable [] copyOf(byte @Nullable [] bytes) {
        return bytes == null ? null : bytes.clone();
    }

    static Map<String, byte @Nullable []> copyOf(Map<String, byte @Nullable []> rows) {
        Map<String, byte @Nullable []> copy = new LinkedHashMap<>();
        rows.forEach((key, value) -> copy.put(key, copyOf(value)));
        return copy;
    }
}
