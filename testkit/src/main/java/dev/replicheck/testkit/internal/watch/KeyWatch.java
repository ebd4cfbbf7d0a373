package dev.replicheck.testkit.internal.watch;

import static dev.replicheck.testkit.check.Invariant.KEYED_ENTITIES;

import dev.replicheck.testkit.internal.invariant.Copy;

/**
 * I16 for one entity: no other is live under its key, and it leaves the world only once the store has all its writes.
 * That it comes back as it left is checked where restores are, in {@code NoLostWrites}.
 */
final class KeyWatch {
    private final EntityWatch entity;
    private final String key;

    KeyWatch(EntityWatch entity, String key) {
        this.entity = entity;
        this.key = key;
    }

    /** A copy is becoming the authority, and has not been written yet. */
    void gained(CopyWatch copy) {
        if (!entity.id.isKeyed()) {
            return;
        }
        // By name, so that this does not rest on how the runtime turns keys into ids.
        EntityWatch namesake = entity.cluster.keyed.put(key, entity);
        checkIsAlone(copy, entity);
        if (namesake != null && namesake != entity) {
            checkIsAlone(copy, namesake);
        }
    }

    void unloaded(CopyWatch copy) {
        if (!entity.records.allSoFarIsStored().getAsBoolean()) {
            entity.blame(
                    KEYED_ENTITIES,
                    copy.node.name,
                    "takes " + entity.name() + " out of the world before the store has all its writes");
        }
    }

    void forget() {
        entity.cluster.keyed.remove(key, entity);
    }

    private void checkIsAlone(CopyWatch copy, EntityWatch rivals) {
        for (Copy other : rivals.subject.copies()) {
            NodeWatch node = other.isAuthority() ? entity.cluster.node(other.node()) : null;
            CopyWatch rival = node == null ? null : node.copies.get(rivals.id);
            if (rival != null && rival != copy && rival.view.canWrite() && copy.view.canWrite()) {
                entity.report(
                        KEYED_ENTITIES,
                        copy.node.name,
                        "the key " + key + " has two live entities, on " + other.node() + " and " + copy.node.name);
            }
        }
    }
}
