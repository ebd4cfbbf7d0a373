package dev.replicheck.runtime.internal.game;

import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.internal.Accessor;
import dev.replicheck.runtime.internal.wire.NameRule;
import dev.replicheck.runtime.slice.Slice;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Spawn} describes.
 *
 * @param prefab the slice that the entities come from, or null for one entity made of {@code components} alone
 * @param initialisers each is given the entities by path, with the main one at {@link #MAIN}
 */
public record SpawnRecipe<T extends Component>(
        String name,
        Class<T> type,
        @Nullable Prefab prefab,
        List<Class<? extends Component>> components,
        List<Consumer<Function<String, Entity>>> initialisers,
        @Nullable String owner,
        @Nullable String worker) {

    public static final Accessor<SpawnRecipe<?>> ACCESS = new Accessor<>();

    /** The path that stands for the main entity. No entity of a slice has it. */
    public static final String MAIN = "";

    /** A slice, and the path of the entity in it that has the main component. */
    public record Prefab(Slice slice, String mainPath) {}

    @SuppressWarnings("unchecked") // A spawn's recipe has the spawn's own type argument.
    public static <T extends Component> SpawnRecipe<T> of(Spawn<T> spawn) {
        return (SpawnRecipe<T>) ACCESS.get(spawn);
    }

    public SpawnRecipe<T> with(Class<? extends Component> component) {
        return components.contains(component)
                ? this
                : new SpawnRecipe<>(name, type, prefab, append(components, component), initialisers, owner, worker);
    }

    public SpawnRecipe<T> then(String path, Consumer<Entity> initialiser) {
        Consumer<Function<String, Entity>> step = entities -> initialiser.accept(entities.apply(path));
        return new SpawnRecipe<>(name, type, prefab, components, append(initialisers, step), owner, worker);
    }

    public SpawnRecipe<T> ownedBy(String player) {
        return new SpawnRecipe<>(name, type, prefab, components, initialisers, player, worker);
    }

    public SpawnRecipe<T> on(String authority) {
        return new SpawnRecipe<>(name, type, prefab, components, initialisers, owner, authority);
    }

    /** Returns the name, if it can be the key of what this describes. */
    public String requireKey() {
        if (prefab != null && prefab.slice().paths().size() > 1) {
            throw new IllegalArgumentException("A key stands for one entity, but the slice of '" + name + "' has "
                    + prefab.slice().paths() + ". Give each a key of its own");
        }
        return NameRule.requireValid(name);
    }

    private static <E> List<E> append(List<E> list, E element) {
        return Stream.concat(list.stream(), Stream.of(element)).toList();
    }
}
