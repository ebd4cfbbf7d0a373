package dev.replicheck.specs.ships;

import dev.replicheck.runtime.bus.AddressedBus;
import dev.replicheck.runtime.entity.EntityId;

/** Takes a ship's order to fire. */
interface Trigger {
    /** Addressed by the ship's id, so a ship need not know its guns. */
    AddressedBus<EntityId, Trigger> BUS = AddressedBus.of(EntityId.class, Trigger.class);

    /** Returns whether a shot was ordered. */
    boolean pull();
}
