package dev.replicheck.runtime.entity;

import dev.replicheck.runtime.bus.AddressedBus;
import dev.replicheck.runtime.bus.Bus;
import dev.replicheck.runtime.bus.BusConnection;
import dev.replicheck.runtime.bus.Buses;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One part of an entity. It does nothing until the entity activates, and never ticks unless it asks to. */
public abstract class Component {
    private @Nullable List<BusConnection> connections;
    private @Nullable Entity entity;

    /** Creates a component that belongs to no entity. */
    protected Component() {}

    /**
     * Returns the entity that this is part of.
     *
     * @throws IllegalStateException if it has not been added to one
     */
    public final Entity entity() {
        if (entity == null) {
            throw new IllegalStateException(getClass().getSimpleName() + " has not been added to an entity");
        }
        return entity;
    }

    /** Declares what this provides to and needs from the other components of its entity. */
    protected void declareServices(Services services) {}

    /** Runs when the entity activates, after the components whose services this needs. */
    protected void activate() {}

    /** Runs when the entity deactivates, before the components whose services this needs. */
    protected void deactivate() {}

    /** Returns this node's buses. The entity must be active. */
    protected final Buses buses() {
        return entity().context().buses();
    }

    /** Connects a handler until this component deactivates, or the connection is ended sooner. */
    protected final <H> BusConnection connect(Bus<H> bus, H handler) {
        return untilDeactivated(buses().on(bus).connect(handler));
    }

    /** Connects a handler at {@code id} until this component deactivates, or the connection is ended sooner. */
    protected final <K, H> BusConnection connect(AddressedBus<K, H> bus, K id, H handler) {
        return untilDeactivated(buses().at(bus, id).connect(handler));
    }

    /** Ends {@code connection} when this component deactivates. */
    protected final BusConnection untilDeactivated(BusConnection connection) {
        connections = connections == null ? new ArrayList<>() : connections;
        connections.removeIf(earlier -> !earlier.isConnected());
        connections.add(connection);
        return connection;
    }

    final void joinEntity(Entity owner) {
        if (entity != null) {
            throw new IllegalArgumentException(
                    "This " + getClass().getSimpleName() + " is already part of entity '" + entity.name() + "'");
        }
        entity = owner;
    }

    final void leaveEntity() {
        entity = null;
    }

    final void disconnectHandlers() {
        if (connections != null) {
            connections.forEach(BusConnection::disconnect);
            connections = null;
        }
    }
}
