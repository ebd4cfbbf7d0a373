package dev.replicheck.runtime.internal.coordinator;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.coordinator.ConnectedNodes.ConnectedNode;
import dev.replicheck.runtime.internal.wire.AssignmentMessage.Local;
import dev.replicheck.runtime.internal.wire.AssignmentMessage.Surveyed;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The saved entities that game code may look for by name when a player arrives. A worker asks at each login, and is told
 * only what has changed since it last did, so that a login costs the same however many there are.
 */
final class Surveys {
    /** What one connection has yet to be told. */
    private record Reader(ConnectedNode connection, Set<EntityId> changed) {}

    private final Set<EntityId> common = new TreeSet<>();
    private final Map<EntityId, String> owners = new HashMap<>();
    private final Map<String, Set<EntityId>> owned = new HashMap<>();
    private final Map<Integer, Reader> readers = new TreeMap<>();

    /** Lists an entity: for every player, or if only some workers hold it, for its {@code localOwner}. */
    void list(EntityId id, @Nullable String localOwner) {
        disown(id);
        if (localOwner != null) {
            owners.put(id, localOwner);
            owned.computeIfAbsent(localOwner, absent -> new TreeSet<>()).add(id);
        }
        if (localOwner == null ? common.add(id) : common.remove(id)) {
            noteChange(id);
        }
    }

    void withdraw(EntityId id) {
        disown(id);
        if (common.remove(id)) {
            noteChange(id);
        }
    }

    Surveyed answer(ConnectedNode worker, List<String> players) {
        Reader reader = readers.put(worker.incarnation, new Reader(worker, new TreeSet<>()));
        Set<EntityId> changed = reader != null && reader.connection() == worker ? reader.changed() : null;
        List<EntityId> added = new ArrayList<>();
        List<EntityId> withdrawn = new ArrayList<>();
        for (EntityId id : changed == null ? common : changed) {
            (common.contains(id) ? added : withdrawn).add(id);
        }
        List<Local> theirs = new ArrayList<>();
        for (String player : players) {
            owned.getOrDefault(player, Set.of()).forEach(id -> theirs.add(new Local(id, player)));
        }
        return new Surveyed(changed == null, added, withdrawn, theirs);
    }

    void forgetWorker(int incarnation) {
        readers.remove(incarnation);
    }

    private void noteChange(EntityId id) {
        // Once the changes outnumber the list, it is cheaper to start afresh.
        readers.values()
                .removeIf(reader -> reader.changed().add(id) && reader.changed().size() > common.size());
    }

    private void disown(EntityId id) {
        String owner = owners.remove(id);
        if (owner != null) {
            owned.computeIfPresent(owner, (same, all) -> all.remove(id) && all.isEmpty() ? null : all);
        }
    }
}
