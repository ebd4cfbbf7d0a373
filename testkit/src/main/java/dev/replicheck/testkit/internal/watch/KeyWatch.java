package dev.replicheck.testkit.internal.watch;

import static dev.replicheck.testkit.check.Invariant.KEYED_ENTITIES;

import dev.replicheck.testkit.internal.invariant.Copy;
import java.util.HashMap;
import java.util.Map;

/**
 * I16: no two entities are live under one key, and one leaves the world only once the store has all its writes.
 * That it comes back as it left is checked where restores are, in {@code NoLostWrites}.
 */
final class KeyWatch {
    /** The entity that last had each key. By name, so that this does not rest on how the runtime turns keys into ids. */
    private final Map<String, EntityWatch> entities = new HashMap<>();

    /** A copy is becoming the authority, and has not been written yet. */
    void gained(CopyWatch copy) {
        EntityWatch entity = copy.entity;
        if (!entity.id.isKeyed()) {
            return;
        }
        EntityWatch namesake = entities.put(entity.key, entity);
        checkIsAlone(copy, entity);
        if (namesake != null && namesake != entity) {
            checkIsAlone(copy, namesake);
        }
    }

    void unloaded(CopyWatch copy) {
        EntityWatch entity = copy.entity;
        if (!entity.records.allSoFarIsStored().getAsBoolean()) {
            entity.blame(
                    KEYED_ENTITIES,
                    copy.node.name,
                    "takes " + entity.name() + " out of the world before the store has all its writes");
        }
    }

    void forget(EntityWatch entity) {
        entities.remove(entity.key, entity);
    }

    private static void checkIsAlone(CopyWatch copy, EntityWatch rivals) {
        for (Copy other : rivals.checked.copies()) {
            NodeWatch node = other.isAuthority() ? rivals.cluster.node(other.node()) : null;
            CopyWatch rival = node == null ? null : node.copies.get(rivals.id);
            if (rival != null && rival != copy && rival.view.canWrite() && copy.view.canWrite()) {
                copy.entity.report(
                        KEYED_ENTITIES,
                        copy.node.name,
                        "the key " + rivals.key + " has two live entities, on " + other.node() + " and "
                                + copy.node.name);
            }
        }
    }
}
