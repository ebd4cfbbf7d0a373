package dev.replicheck.runtime.entity;

import org.jspecify.annotations.Nullable;

/**
 * Names an entity, the same on every node. Entities placed in a level have negative ids, those spawned at run time
 * have ids from 2<sup>40</sup>, and the positive ids below are free for local entities and for editing.
 */
public record EntityId(long value) implements Comparable<EntityId> {
    /** The lowest id that the runtime gives to a spawned entity. */
    public static final long FIRST_DYNAMIC = 1L << 40;

    /** Returns whether this names an entity placed in a level. */
    public boolean isStatic() {
        return value < 0;
    }

    @Override
    public int compareTo(EntityId other) {
        return Long.compare(value, other.value);
    }

    @Override
    public String toString() {
        return "#" + Long.toHexString(value);
    }

    // Written out because it is hot, and a record's own is slow until the last tier of the JIT has compiled it.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof EntityId that && value == that.value;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(value);
    }
}
