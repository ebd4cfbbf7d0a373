package dev.replicheck.runtime.internal.wire;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.math.Vec3;
import org.jspecify.annotations.Nullable;

/**
 * What every publication says about its entity. A {@link StateMessage.Delta} leaves out what has not changed.
 *
 * @param tick the cluster tick in which it was published
 */
public record Envelope(
        EntityId id,
        EntityVersion version,
        long tick,
        @Nullable String owner,
        @Nullable Vec3 position,
        Reach reach) {
    public Envelope(EntityId id, EntityVersion version, long tick, @Nullable String owner, @Nullable Vec3 position) {
        this(id, version, tick, owner, position, Reach.OPEN);
    }
}
