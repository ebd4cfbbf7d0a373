package dev.replicheck.testkit.internal.cluster;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.copies.GameNode;
import dev.replicheck.runtime.internal.record.EntityRecord;
import dev.replicheck.runtime.internal.record.Records;
import dev.replicheck.runtime.internal.state.Replica;
import dev.replicheck.runtime.store.StoredRecord;
import dev.replicheck.testkit.internal.store.StoreContents;
import org.jspecify.annotations.Nullable;

/** An entity whose authority has crashed, as a restore would bring it back. */
final class SavedState {
    private final GameNode lostNode;
    private final int epoch;
    private Replica view;
    private int savesSeen = -1;
    private boolean stored;

    SavedState(GameNode lostNode, EntityId id) {
        this.lostNode = lostNode;
        view = requireNonNull(lostNode.replica(id));
        epoch = view.version().epoch();
    }

    /** The epoch that ended in the crash. */
    int epoch() {
        return epoch;
    }

    /** Null if nothing is saved. A save that had left the worker can still arrive, so this looks each time. */
    @Nullable
    Entity view(StoreContents store) {
        if (savesSeen != store.saves(view.id())) {
            savesSeen = store.saves(view.id());
            StoredRecord record = store.read(view.id());
            byte[] data = record == null ? null : record.data();
            stored = data != null && data.length > 0;
            if (stored) {
                // A view of the last view, so that one which the test has kept does not change.
                view = lostNode.factory().viewOf(lostNode.factory().viewOf(view));
                Records.load(EntityRecord.decode(requireNonNull(data)), view, lostNode.game());
            }
        }
        return stored ? view.entity() : null;
    }
}
