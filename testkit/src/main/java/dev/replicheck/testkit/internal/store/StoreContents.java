package dev.replicheck.testkit.internal.store;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.store.RecordVersion;
import dev.replicheck.runtime.store.StoredDirectory;
import dev.replicheck.runtime.store.StoredRecord;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What a store holds, and the atomic steps on it. What a node gives or gets is a copy, as with a real store. */
public final class StoreContents {
    public Listener listener = new Listener() {};

    private final Map<EntityId, Row> records = new HashMap<>();
    private final Map<String, byte[]> directory = new HashMap<>();
    private long term;
    private long lastBatch;

    /** Hears what the store is asked to save, and each change to it at the instant at which that takes effect. */
    public interface Listener {
        default void asked(String node, EntityId id, RecordVersion version, byte @Nullable [] record) {}

        /** The answer to a save, or its failure, has reached the node. */
        default void answered(String node, EntityId id, RecordVersion version, boolean succeeded) {}

        default void saved(EntityId id, RecordVersion version, byte @Nullable [] record) {}

        /** Rows of the directory changed, where null is one that was removed. */
        default void committed(Map<String, byte @Nullable []> rows) {}
    }

    private static final class Row {
        RecordVersion version;
        byte @Nullable [] data;
        int saves;
        int refusedSaves;

        Row(RecordVersion version) {
            this.version = version;
        }
    }

    StoreContents copy() {
        StoreContents copy = new StoreContents();
        records.forEach((id, row) -> copy.save(id, row.version, row.data));
        copy.directory.putAll(directory);
        copy.term = term;
        copy.lastBatch = lastBatch;
        return copy;
    }

    /** The entity's record, to be read only, or null if it has never been saved or restored. */
    public @Nullable StoredRecord read(EntityId id) {
        Row row = records.get(id);
        return row == null ? null : new StoredRecord(row.version, row.data);
    }

    /** The bytes of the entity's saved state, to be read only, or null if it has none. */
    public byte @Nullable [] recordOf(EntityId id) {
        Row row = records.get(id);
        return row == null || row.data == null || row.data.length == 0 ? null : row.data;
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
            listener.saved(id, version, data);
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
        return new StoredDirectory(++term, copy(new TreeMap<>(directory)));
    }

    boolean commitDirectory(long commitTerm, long batch, Map<String, byte @Nullable []> changes) {
        if (commitTerm != term) {
            return false;
        }
        if (batch > lastBatch) {
            lastBatch = batch;
            for (Map.Entry<String, byte @Nullable []> change : changes.entrySet()) {
                if (change.getValue() == null) {
                    directory.remove(change.getKey());
                } else {
                    directory.put(change.getKey(), change.getValue());
                }
            }
            listener.committed(changes);
        }
        return true;
    }

    static Map<String, byte @Nullable []> copy(Map<String, byte @Nullable []> rows) {
        Map<String, byte @Nullable []> copied = new LinkedHashMap<>();
        for (Map.Entry<String, byte @Nullable []> row : rows.entrySet()) {
            copied.put(row.getKey(), copy(row.getValue()));
        }
        return copied;
    }

    static byte @Nullable [] copy(byte @Nullable [] data) {
        return data == null ? null : data.clone();
    }
}
