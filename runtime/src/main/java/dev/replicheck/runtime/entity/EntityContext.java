package dev.replicheck.runtime.entity;

import dev.replicheck.runtime.bus.BusAddress;
import dev.replicheck.runtime.bus.Buses;
import dev.replicheck.runtime.internal.entity.BusTable;
import dev.replicheck.runtime.internal.entity.Failures;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where the entities of one node are active: it holds them by id, with the node's buses and services. */
public class EntityContext {
    private final Map<EntityId, Entity> entities = new LinkedHashMap<>();
    // Made when a name is first looked up.
    private @Nullable Map<String, Set<Entity>> byName;
    private final Buses buses = new BusTable();
    private final BusAddress<TickHandler> tickBus = buses.on(TickHandler.BUS);

    /** Creates a context on its own, without services, for code that needs no network. */
    public EntityContext() {}

    /** Returns the active entity that has {@code id}. */
    public final Optional<Entity> find(EntityId id) {
        return Optional.ofNullable(entities.get(id));
    }

    /** Returns the active entities, oldest first, as an unchanging list. */
    public final List<Entity> entities() {
        return List.copyOf(entities.values());
    }

    /** Returns the active entities that have this name, oldest first. */
    public final List<Entity> named(String name) {
        if (byName == null) {
            byName = new HashMap<>();
            entities.values().forEach(this::index);
        }
        return List.copyOf(byName.getOrDefault(name, Set.of()));
    }

    /** Returns this node's buses. */
    public final Buses buses() {
        return buses;
    }

    /** Returns the node's service of a type, if it has one. A unit test can override this to offer some. */
    public <T> Optional<T> findService(Class<T> type) {
        return Optional.empty();
    }

    /** Returns the node's service of a type, and throws {@link IllegalStateException} if it has none. */
    public final <T> T service(Class<T> type) {
        return findService(type)
                .orElseThrow(() -> new IllegalStateException("This context has no " + type.getSimpleName()));
    }

    /**
     * Delivers queued events, then calls the tick bus. A node does this itself. If handlers throw, the others still
     * run and the first exception is rethrown.
     */
    public final void tick(long tick, Duration delta) {
        Failures failures = new Failures();
        failures.run(buses::drain);
        tickBus.send(handler -> failures.run(() -> handler.onTick(tick, delta)));
        failures.rethrow();
    }

    /** Returns whether a tick has anything to do. */
    public final boolean wantsTicks() {
        return tickBus.hasHandlers() || buses.hasQueuedEvents();
    }

    void add(Entity entity) {
        Entity holder = entities.putIfAbsent(entity.id(), entity);
        if (holder != null) {
            throw new IllegalStateException("Entity '" + entity.name() + "' cannot activate: '" + holder.name()
                    + "' already has the id " + entity.id());
        }
        index(entity);
    }

    void remove(Entity entity) {
        entities.remove(entity.id());
        if (byName != null) {
            byName.computeIfPresent(entity.name(), (name, all) -> all.remove(entity) && all.isEmpty() ? null : all);
        }
    }

    private void index(Entity entity) {
        if (byName != null) {
            byName.computeIfAbsent(entity.name(), absent -> new LinkedHashSet<>(2))
                    .add(entity);
        }
    }
}
