package dev.replicheck.testkit.internal.watch;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.store.RecordVersion;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What one worker has given the store and not heard back about. */
final class UnansweredSaves {
    /** Rule P8: one under way, an urgent one, the last before the entity leaves, and a repeat. */
    static final int MOST = 4;

    /**
     * By entity and epoch, since the store last answered anything: so no single save that it mislays counts against the
     * worker.
     */
    private final Map<List<Object>, Integer> piled = new HashMap<>();

    private final Map<EntityId, RecordVersion> latest = new HashMap<>();

    /** Returns how many saves of the entity in this epoch have now piled up. */
    int asked(EntityId id, RecordVersion version) {
        latest.put(id, version);
        return piled.merge(List.of(id, version.epoch()), 1, Integer::sum);
    }

    void answered(EntityId id, RecordVersion version, boolean succeeded) {
        if (!piled.isEmpty()) {
            piled.clear();
        }
        if (succeeded) {
            latest.remove(id, version);
        }
    }

    /** Whether the entity's latest save has yet to succeed, which the next may wait for. */
    boolean includes(EntityId id) {
        return latest.containsKey(id);
    }
}
