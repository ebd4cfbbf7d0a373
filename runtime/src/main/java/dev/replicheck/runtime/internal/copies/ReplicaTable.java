package dev.replicheck.runtime.internal.copies;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.state.Replica;
import io.netty.util.collection.LongObjectHashMap;
import io.netty.util.collection.LongObjectMap;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A node's copies by id. Every message looks one up, so the ids are kept unboxed. */
final class ReplicaTable {
    private final LongObjectMap<Replica> replicas = new LongObjectHashMap<>();

    @Nullable
    Replica get(EntityId id) {
        return replicas.get(keyOf(id));
    }

    void add(Replica replica) {
        replicas.put(keyOf(replica.id()), replica);
    }

    void remove(Replica replica) {
        if (get(replica.id()) == replica) {
            replicas.remove(keyOf(replica.id()));
        }
    }

    /** Returns the copies in the order of their ids. */
    List<Replica> all() {
        return replicas.values().stream()
                .sorted(Comparator.comparing(Replica::id))
                .toList();
    }

    int size() {
        return replicas.size();
    }

    // Each worker's ids form a run, and runs would pile up in the table. An odd factor keeps them distinct.
    private static long keyOf(EntityId id) {
        return id.value() * 0x9E3779B97F4A7C15L;
    }
}
