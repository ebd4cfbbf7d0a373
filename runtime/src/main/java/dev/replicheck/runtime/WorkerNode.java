package dev.replicheck.runtime;

import dev.replicheck.runtime.binding.NetBindingComponent;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.entity.EntityRef;
import dev.replicheck.runtime.internal.game.SpawnRecipe;
import java.util.List;
import java.util.Optional;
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

    /**
     * Brings the one entity whose <i>key</i> is the spawn's name into the world. If no worker has it, it is loaded from
     * its save; if there is none, it is spawned as described, and persistent. Only entities that were spawned in this way
     * have keys. One that has an owner is {@link #unload unloaded} when that player has no session.
     *
     * @param action runs once this worker holds the entity, which may be now. Its copy may be a ghost
     * @throws IllegalArgumentException if the name is not valid, or the spawn is of a slice with several entities
     */
    <T extends Component> Subscription findOrSpawn(Spawn<T> spawn, Consumer<? super T> action);

    /** Does as {@link #findOrSpawn(Spawn, Consumer)} with no action, and returns a reference to the entity at once. */
    default <T extends Component> EntityRef<T> findOrSpawn(Spawn<T> spawn) {
        findOrSpawn(spawn, found -> {});
        return EntityRef.ofKey(SpawnRecipe.of(spawn).name());
    }

    /**
     * Fetches an entity, and loads it first if it is keyed and unloaded. It spawns nothing.
     *
     * @param action gets this worker's copy, or nothing if the entity was despawned or never existed
     */
    <T extends Component> Subscription load(EntityRef<T> ref, Class<T> type, Consumer<Optional<T>> action);

    /**
     * Saves a keyed entity and takes it out of the world. It stops writing at the end of this tick, and goes once the store
     * has all its writes. Without authority it warns and returns false.
     *
     * @throws IllegalArgumentException if the entity has no key
     */
    boolean unload(Entity entity);

    /** Returns an empty, inactive entity with a fresh id, to fill by hand and pass to {@link #spawn(Entity)}. */
    Entity newEntity(String name);

    /** Creates a component with the game's factory for it. */
    <T extends Component> T create(Class<T> type);

    /**
     * Activates and replicates an entity from {@link #newEntity}. It needs a {@link NetBindingComponent}, which is added
     * for it if it has a {@link NetworkBehaviour}.
     */
    void spawn(Entity entity);

    /**
     * Removes an entity everywhere, with its record. Without authority it warns and returns false. An entity with
     * {@linkplain dev.replicheck.runtime.rpc.DurableRpc durable calls} under way goes once they have ended.
     */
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
