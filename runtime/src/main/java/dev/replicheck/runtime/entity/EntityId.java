package dev.replicheck.runtime.entity;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import org.jspecify.annotations.Nullable;

/**
 * Names an entity, the same on every node. Entities placed in a level have negative ids, those spawned at run time
 * have ids from 2<sup>40</sup>, keyed ones among them, and the positive ids below are free for local entities and for editing.
 */
public record EntityId(long value) implements Comparable<EntityId> {
    /** The lowest id that the runtime gives to a spawned entity. */
    public static final long FIRST_DYNAMIC = 1L << 40;

    // No worker's own count of its spawns reaches this bit.
    private static final long KEYED = FIRST_DYNAMIC / 2;

    /** Returns the id of the entity with this key, whether or not there is one. It has 62 bits of the key's SHA-256. */
    public static EntityId ofKey(String key) {
        try {
            byte[] hash = MessageDigest.getInstance("SHA-256").digest(key.getBytes(StandardCharsets.UTF_8));
            long value = (ByteBuffer.wrap(hash).getLong() & Long.MAX_VALUE) | KEYED;
            return new EntityId(value < FIRST_DYNAMIC ? value + FIRST_DYNAMIC : value);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has SHA-256", e);
        }
    }

    /** Returns whether this names a keyed entity. */
    public boolean isKeyed() {
        return value >= FIRST_DYNAMIC && (value & KEYED) != 0;
    }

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
        return (int) (value ^ (value >>> 32));
    }
}
