package dev.replicheck.runtime;

import dev.replicheck.runtime.bus.AddressedBus;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.math.Vec3;

/** Hears an entity move on this node, whether it was moved itself or carried by a parent. */
@FunctionalInterface
public interface TransformListener {
    /** The bus, addressed by the id of the entity that moves. */
    AddressedBus<EntityId, TransformListener> BUS = AddressedBus.of(EntityId.class, TransformListener.class);

    /** Runs when the entity's position in the world has changed. */
    void onMoved(EntityId entity, Vec3 position);
}
