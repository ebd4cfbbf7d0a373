package dev.replicheck.testkit.internal.invariant;

import java.util.HashMap;
import java.util.Map;

/**
 * All of an entity's state at some time, whichever builds know its parts.
 *
 * @param fields those that it says anything about. One that no authority has declared yet is not among them
 */
record EntityState(Map<StateKey, Object> values, KnownFields fields) {
    /** The part that a copy of this build must start from as the authority. */
    EntityState inheritedBy(KnownFields build, boolean throughTheStore) {
        KnownFields kept = build.inherited(fields, throughTheStore);
        if (kept == fields) {
            return this;
        }
        Map<StateKey, Object> part = new HashMap<>(values);
        part.keySet().removeIf(key -> !kept.has(key.field()));
        return new EntityState(part, kept);
    }
}
