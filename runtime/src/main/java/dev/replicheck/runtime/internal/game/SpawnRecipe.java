package dev.replicheck.runtime.internal.game;

import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.entity.Entity;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a {@link Spawn} describes. */
public record SpawnRecipe<T extends Component>(
        String name,
        Class<T> type,
        List<Class<? extends Component>> components,
        List<Consumer<Entity>> initialisers,
        @Nullable String owner,
        @Nullable String worker) {

    public SpawnRecipe<T> with(Class<? extends Component> component) {
        return components.contains(component)
                ? this
                : new SpawnRecipe<>(name, type, append(components, component), initialisers, owner, worker);
    }

    public SpawnRecipe<T> then(Consumer<Entity> initialiser) {
        return new SpawnRecipe<>(name, type, components, append(initialisers, initialiser), owner, worker);
    }

    public SpawnRecipe<T> ownedBy(String player) {
        return new SpawnRecipe<>(name, type, components, initialisers, player, worker);
    }

    public SpawnRecipe<T> on(String authority) {
        return new SpawnRecipe<>(name, type, components, initialisers, owner, authority);
    }

    private static <E> List<E> append(List<E> list, E element) {
        return Stream.concat(list.stream(), Stream.of(element)).toList();
    }
}
