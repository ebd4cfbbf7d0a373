package dev.replicheck.runtime;

import dev.replicheck.runtime.binding.NetBindingComponent;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.entity.Entity;
import java.util.List;
import java.util.function.Consumer;

/** A node that runs the game: it spawns entities and is the authority of some. */
public interface WorkerNode extends Node {
    /** Spawns an entity of one component, and returns that. */
    default <T extends Component> T spawn(String name, Class<T> type) {
        return spawn(Spawn.of(name, type));
    }

    /**
     * Spawns an entity with this worker as its authority, and returns its main component.
     *
     * @throws IllegalStateException if the entity is put together wrongly, or this worker's lease has lapsed
     */
    <T extends Component> T spawn(Spawn<T> spawn);

    /** Returns an empty, inactive entity with a fresh id, to fill by hand and pass to {@link #spawn(Entity)}. */
    Entity newEntity(String name);

    /** Creates a component with the game's factory for it. */
    <T extends Component> T create(Class<T> type);

    /**
     * Activates and replicates an entity from {@link #newEntity}. It needs a {@link NetBindingComponent}, which is added
     * for it if it has a {@link NetworkBehaviour}.
     */
    void spawn(Entity entity);

    /** Removes an entity everywhere, with its record. Without authority it warns and returns false. */
    boolean despawn(Entity entity);

    /**
     * Starts to hand an entity to another worker, at the end of this tick or as soon as that is possible. Without
     * authority it warns and returns false.
     *
     * @throws IllegalArgumentException if there is no such worker
     * @throws IllegalStateException if a chunk is not migratable, naming it
     */
    boolean handOver(Entity entity, String worker);

    /** Returns the names of the workers that accept entities, as far as this one knows. */
    List<String> workers();

    /** Returns the players who have a session, in the order of their names. */
    List<String> players();

    /**
     * Ends a player's session, which workers hear as {@link PlayerEvent.Kind#LEFT}. The client is told the reason, cut to
     * 500 characters, and does not dial again. To keep a new client of the player's out, refuse its {@link LoginCheck login}.
     *
     * @return false if the player has no session, as far as this worker knows
     */
    boolean kick(String player, String reason);

    /** Listens to players joining, reconnecting and leaving. */
    Subscription onPlayer(Consumer<PlayerEvent> listener);
}
