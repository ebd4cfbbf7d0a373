package dev.replicheck.testkit.internal.invariant;

/**
 * All of an entity's state at some time, whichever builds know its parts.
 *
 * @param fields those that it says anything about. One that no authority has declared yet is not among them
 */
record EntityState(State values, KnownFields fields) {
    /** The part that a copy of this build must start from as the authority. */
    EntityState inheritedBy(KnownFields build, boolean throughTheStore) {
        KnownFields kept = build.inherited(fields, throughTheStore);
        if (kept == fields) {
            return this;
        }
        State part = new State();
        for (StateKey key : values.keys()) {
            if (kept.has(key.field)) {
                part.put(key, values.get(key));
            }
        }
        return new EntityState(part, kept);
    }
}
