package dev.replicheck.runtime.internal.game;

import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.PersistentEntity;
import dev.replicheck.runtime.binding.NetBindable;
import dev.replicheck.runtime.binding.NetBindingComponent;
import dev.replicheck.runtime.internal.document.Origin;
import dev.replicheck.runtime.internal.slice.ExpandedComponent;
import dev.replicheck.runtime.internal.slice.ExpandedSlice;
import dev.replicheck.runtime.internal.wire.SchemaEntry;
import dev.replicheck.runtime.reflect.InvalidDataException;
import dev.replicheck.runtime.slice.Slice;
import java.util.ArrayList;
import java.util.List;

/**
 * A slice that is placed in the world from the start. Its networked entities exist once in the cluster. The others are
 * its scenery, of which each node has its own.
 */
public record Level(ExpandedSlice slice, List<String> networked, List<String> scenery) {
    /** Sorts a slice's entities, and refuses one that has a chunk and nothing to replicate it. */
    public static Level of(Slice level) {
        ExpandedSlice slice = ExpandedSlice.of(level);
        List<String> networked = new ArrayList<>();
        List<String> scenery = new ArrayList<>();
        for (String path : slice.paths()) {
            if (isNetworked(slice, path)) {
                networked.add(path);
            } else if (slice.has(path, NetBindable.class) || slice.has(path, PersistentEntity.class)) {
                throw unbound(slice, path, "it would be neither replicated nor saved");
            } else {
                scenery.add(path);
            }
        }
        return new Level(slice, List.copyOf(networked), List.copyOf(scenery));
    }

    /** Refuses a slice that cannot be spawned around the given component. */
    public static void requireSpawnable(Slice prefab, String mainPath, Class<?> main) {
        ExpandedSlice slice = ExpandedSlice.of(prefab);
        if (!slice.has(mainPath, main)) {
            throw Origin.NONE.refuse(mainPath, "has no " + main.getSimpleName() + " in " + slice);
        }
        for (String path : slice.paths()) {
            if (!isNetworked(slice, path)) {
                throw unbound(slice, path, "it would exist on one worker only");
            }
        }
    }

    private static boolean isNetworked(ExpandedSlice slice, String path) {
        return slice.has(path, NetBindingComponent.class) || slice.has(path, NetworkBehaviour.class);
    }

    private static InvalidDataException unbound(ExpandedSlice slice, String path, String consequence) {
        Origin origin = slice.components(path).values().stream()
                .map(ExpandedComponent::origin)
                .findFirst()
                .orElse(Origin.NONE);
        return origin.refuse(path, "has no NetBindingComponent, so " + consequence + "; add one to the entity");
    }

    SchemaEntry export() {
        return new SchemaEntry(
                "export of the level '" + slice.name() + "'",
                slice.fingerprint().hashCode(),
                0);
    }
}
