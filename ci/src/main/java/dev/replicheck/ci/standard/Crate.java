package dev.replicheck.ci.standard;

import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.Persist;

/** The standard cluster's entity. */
public final class Crate extends NetworkBehaviour {
    public static final int SLOTS = 16;

    /** What lies in a slot. */
    public record Stack(int item, int count) {}

    @Persist(optional = true)
    public final NetworkMap<Integer, Stack> slots = new NetworkMap<>();

    public void fill() {
        for (int slot = 0; slot < SLOTS; slot++) {
            slots.put(slot, new Stack(slot, 0));
        }
    }
}
