package dev.replicheck.runtime;

import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.internal.game.SpawnRecipe;
import dev.replicheck.runtime.math.Vec3;
import java.util.List;
import java.util.function.Consumer;

/**
 * Describes an entity to spawn. It is immutable: each method returns a changed copy.
 *
 * @param <T> the main component, which spawning returns
 */
public final class Spawn<T extends Component> {
    private final SpawnRecipe<T> core;

    private Spawn(SpawnRecipe<T> core) {
        this.core = core;
    }

    /** Describes an entity of one component. The name is for people, and need not be unique. */
    public static <T extends Component> Spawn<T> of(String name, Class<T> type) {
        return new Spawn<>(new SpawnRecipe<>(name, type, List.of(type), List.of(), null, null));
    }

    /** Adds a component. */
    public Spawn<T> with(Class<? extends Component> type) {
        return new Spawn<>(core.with(type));
    }

    /** Adds a component unless the entity has it, and prepares it before the entity activates. */
    public <C extends Component> Spawn<T> with(Class<C> type, Consumer<? super C> initialiser) {
        return new Spawn<>(core.with(type).then(entity -> initialiser.accept(entity.get(type))));
    }

    /** Prepares the main component before the entity activates. What it writes is part of the first state. */
    public Spawn<T> init(Consumer<? super T> initialiser) {
        return with(core.type(), initialiser);
    }

    /** Adds a {@link TransformComponent} at a position. */
    public Spawn<T> at(Vec3 position) {
        return with(TransformComponent.class, transform -> transform.setPosition(position));
    }

    /** Adds a {@link PersistentEntity}. */
    public Spawn<T> persistent() {
        return with(PersistentEntity.class);
    }

    /** Gives the entity to a player. Unless it is persistent, it despawns when that player's session ends. */
    public Spawn<T> owner(String player) {
        return new Spawn<>(core.ownedBy(player));
    }

    /** Names the worker that is to be the authority. Spawned on another, the entity is handed over to it. */
    public Spawn<T> on(String worker) {
        return new Spawn<>(core.on(worker));
    }
}
