package dev.replicheck.runtime;

import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.entity.EntityContext;
import dev.replicheck.runtime.entity.EntityRef;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/**
 * A worker or a client, as game code sees it. Take time, timers and randomness from here, and a simulated run replays
 * exactly. Use it only from the node's own thread, which is where all game code runs.
 */
public interface Node {
    /** Returns the node's name. A client's is its player's. */
    String name();

    /** Returns the time since this node started, on its own clock. Other nodes' clocks differ. */
    Duration now();

    /**
     * Returns the date and time, which run on through restarts: the clock for a deadline that is saved. Nodes agree only as
     * well as their machines do. In a simulation it is virtual.
     */
    Instant calendar();

    /**
     * Returns the tick that is running, or else the next one. Ticks count across the cluster: nodes agree to within the
     * latency between them. The count never goes back, in a handover or a restart, but a restart may skip ahead.
     */
    long tick();

    /** Returns this node's randomness. */
    RandomGenerator random();

    /** Runs a task once, after a delay. While a worker's lease has lapsed, its timers wait. */
    Subscription after(Duration delay, Runnable task);

    /** Runs a task again and again, with {@code period} before each run. */
    Subscription every(Duration period, Runnable task);

    /** Offers a service to this node's components and factories, usually from the start-up function. */
    <T> void provide(Class<T> type, T service);

    /** Returns a service, and throws {@link IllegalStateException} if none of that type was provided. */
    <T> T service(Class<T> type);

    /** Returns this node's active entities and buses. */
    EntityContext context();

    /** Returns this node's copy of an entity's component, if it holds the entity. */
    <T extends Component> Optional<T> find(EntityRef<T> ref, Class<T> type);

    /** Returns the component of the oldest entity here that has this name and such a component. */
    <T extends Component> Optional<T> find(String name, Class<T> type);

    /** Returns the components of a type in all entities here, in the order of the entities' ids. */
    <T extends Component> List<T> all(Class<T> type);

    /**
     * Runs {@code action} once, as soon as this node holds the entity, which may be now. A worker fetches a ghost of it
     * however far away it is, and keeps that until its calls to the entity have ended.
     */
    <T extends Component> Subscription whenResolved(EntityRef<T> ref, Class<T> type, Consumer<? super T> action);
}
