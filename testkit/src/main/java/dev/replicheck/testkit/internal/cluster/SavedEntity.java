package dev.replicheck.testkit.internal.cluster;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.copies.GameNode;
import dev.replicheck.runtime.internal.record.EntityRecord;
import dev.replicheck.runtime.internal.save.Restorer;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.store.RecordVersion;
import dev.replicheck.runtime.store.StoredRecord;
import dev.replicheck.testkit.internal.store.StoreContents;
import org.jspecify.annotations.Nullable;

/** A keyed entity as the store has it. */
final class SavedEntity {
    private final StoreContents store;
    private final EntityId id;
    private int savesSeen;
    private @Nullable Entity view;

    SavedEntity(StoreContents store, EntityId id) {
        this.store = store;
        this.id = id;
    }

    /** Whether there is a record, and it is of a later state or epoch than this. */
    boolean isAfter(EntityVersion version) {
        StoredRecord record = store.read(id);
        return record != null
                && record.data() != null
                && new RecordVersion(version.line(), version.epoch(), version.sequence()).isBefore(record.version());
    }

    /** A read-only view of the record, made of this worker's components. */
    Entity view(GameNode worker) {
        if (view == null || savesSeen != store.saves(id)) {
            savesSeen = store.saves(id);
            EntityRecord record = EntityRecord.decode(
                    requireNonNull(requireNonNull(store.read(id)).data()));
            view = Restorer.viewOf(id, record, worker);
        }
        return view;
    }
}
