package dev.replicheck.specs.ships;

import dev.replicheck.runtime.bus.AddressedBus;
import dev.replicheck.runtime.bus.Handlers;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.math.Vec3;

/** Takes a ship's steering orders. */
interface Helm {
    /** Addressed by the ship's id. A ship has one engine. */
    AddressedBus<EntityId, Helm> BUS = AddressedBus.of(EntityId.class, Helm.class, Handlers.ONE);

    void steer(Vec3 destination);
}
