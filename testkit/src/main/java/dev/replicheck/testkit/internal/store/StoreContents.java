package dev.replicheck.testkit.internal.store;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.store.RecordVersion;
import dev.replicheck.runtime.store.StoredDirectory;
import dev.replicheck.runtime.store.StoredRecord;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What a store holds, and the atomic steps on it. Arrays are copied both ways, as a real store's would be. */
public final class StoreContents {
    private final Map<EntityId, Row> records = new HashMap<>();
    private final Map<String, byte[]> directory = new TreeMap<>();
    private long term;
    private long lastBatch;

    private static final class Row {
        RecordVersion version;
        byte @Nullable [] data;
        int saves;
        int refusedSaves;

        Row(RecordVersion version) {
            this.version = version;
        }
    }

    /** The entity's record, or null if it has never been saved or restored. */
    public @Nullable StoredRecord read(EntityId id) {
        Row row = records.get(id);
        return row == null ? null : new StoredRecord(row.version, copy(row.data));
    }

    public int saves(EntityId id) {
        Row row = records.get(id);
        return row == null ? 0 : row.saves;
    }

    public int refusedSaves(EntityId id) {
        Row row = records.get(id);
        return row == null ? 0 : row.refusedSaves;
    }

    RecordVersion save(EntityId id, RecordVersion version, byte @Nullable [] data) {
        Row row = records.computeIfAbsent(id, it -> new Row(version));
        if (version.isBefore(row.version)) {
            row.refusedSaves++;
        } else {
            row.version = version;
            row.data = data;
            row.saves++;
        }
        return row.version;
    }

    StoredRecord restore(EntityId id, int line, int epoch) {
        RecordVersion fence = new RecordVersion(line, epoch, 0);
        Row row = records.computeIfAbsent(id, it -> new Row(fence));
        if (row.version.isBefore(fence)) {
            row.version = fence;
        }
        return new StoredRecord(row.version, copy(row.data));
    }

    StoredDirectory openDirectory() {
        lastBatch = 0;
        Map<String, byte[]> rows = new TreeMap<>(directory);
        rows.replaceAll((key, row) -> row.clone());
        return new StoredDirectory(++term, rows);
    }

    boolean commitDirectory(long commitTerm, long batch, Map<String, byte @Nullable []> changes) {
        if (commitTerm != term) {
            return false;
        }
        if (batch > lastBatch) {
            lastBatch = batch;
            changes.forEach((key, row) -> {
                if (row == null) {
                    directory.remove(key);
                } else {
                    directory.put(key, row);
                }
            });
        }
        return true;
    }

    static byte @Nullable [] copy(byte @Nullable [] data) {
        return data == null ? null : data.clone();
    }
}
