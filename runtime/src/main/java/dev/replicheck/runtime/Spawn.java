package dev.replicheck.runtime;

import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.entity.EntityRef;
import dev.replicheck.runtime.internal.game.Level;
import dev.replicheck.runtime.internal.game.SpawnRecipe;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.runtime.slice.Slice;
import java.util.List;
import java.util.function.Consumer;

/**
 * Describes an entity to spawn. It is immutable: each method returns a changed copy.
 *
 * @param <T> the main component, which spawning returns
 */
public final class Spawn<T extends Component> {
    static {
        SpawnRecipe.ACCESS.grant(Spawn.class, it -> it.core);
    }

    private final SpawnRecipe<T> core;

    private Spawn(SpawnRecipe<T> core) {
        this.core = core;
    }

    /** Describes an entity of one component. The name is for people, and need not be unique, unless it is to be a {@link
     * WorkerNode#findOrSpawn key}. */
    public static <T extends Component> Spawn<T> of(String name, Class<T> type) {
        return new Spawn<>(new SpawnRecipe<>(name, type, null, List.of(type), List.of(), null, null));
    }

    /**
     * Describes an instance of a slice. The main component is in the entity at {@code path}, which gets the name; the
     * others are called {@code name/their path}. The owner and the worker apply to all of them, the main one's {@link
     * AudienceComponent} is copied to those that have none, and everything else applies to the main one. Once spawned, each lives and despawns by itself.
     *
     * @throws IllegalArgumentException if there is no such component, or an entity of the slice would not replicate
     */
    public static <T extends Component> Spawn<T> of(String name, Slice slice, String path, Class<T> type) {
        Level.requireSpawnable(slice, path, type);
        return new Spawn<>(
                new SpawnRecipe<>(name, type, new SpawnRecipe.Prefab(slice, path), List.of(), List.of(), null, null));
    }

    /** Adds a component. */
    public Spawn<T> with(Class<? extends Component> type) {
        return new Spawn<>(core.with(type));
    }

    /** Adds a component unless the entity has it, and prepares it before the entity activates. */
    public <C extends Component> Spawn<T> with(Class<C> type, Consumer<? super C> initialiser) {
        return new Spawn<>(core.with(type).then(SpawnRecipe.MAIN, entity -> initialiser.accept(entity.get(type))));
    }

    /** Prepares the main component before the entity activates. What it writes is part of the first state. */
    public Spawn<T> init(Consumer<? super T> initialiser) {
        return init(SpawnRecipe.MAIN, core.type(), initialiser);
    }

    /** Prepares a component of the slice's entity at {@code path}, before any of the entities activates. */
    public <C> Spawn<T> init(String path, Class<C> type, Consumer<? super C> initialiser) {
        return new Spawn<>(core.then(path, entity -> initialiser.accept(entity.get(type))));
    }

    /** Adds a {@link TransformComponent} at a position. */
    public Spawn<T> at(Vec3 position) {
        return with(TransformComponent.class, transform -> transform.setPosition(position));
    }

    /** Adds an {@link AudienceComponent}, and lets only this audience hold the entity. */
    public Spawn<T> visibleTo(Audience audience) {
        return with(AudienceComponent.class, it -> it.setAudience(audience));
    }

    /** Adds an {@link AudienceComponent}, and lets only those hold the entity who may hold {@code scope}, such as a match. */
    public Spawn<T> within(EntityRef<?> scope) {
        return with(AudienceComponent.class, it -> it.setScope(scope));
    }

    /** Adds an {@link AudienceComponent}, and has clients hold the entity however far away it is. */
    public Spawn<T> atAnyDistance() {
        return with(AudienceComponent.class, it -> it.setAtAnyDistance(true));
    }

    /** Adds a {@link PersistentEntity}. */
    public Spawn<T> persistent() {
        return with(PersistentEntity.class);
    }

    /** Gives the entity to a player. Unless it is persistent, it despawns when that player's session ends, or if they
     * have none for five minutes. A keyed entity is unloaded instead. */
    public Spawn<T> owner(String player) {
        return new Spawn<>(core.ownedBy(player));
    }

    /** Names the worker that is to be the authority. Spawned on another, the entity is handed over to it. */
    public Spawn<T> on(String worker) {
        return new Spawn<>(core.on(worker));
    }
}
