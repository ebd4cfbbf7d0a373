package dev.replicheck.runtime.internal.game;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.PersistentEntity;
import dev.replicheck.runtime.binding.NetBindable;
import dev.replicheck.runtime.binding.NetBindingComponent;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.internal.document.Origin;
import dev.replicheck.runtime.internal.schema.Declaration;
import dev.replicheck.runtime.internal.schema.DeclaredMember;
import dev.replicheck.runtime.internal.settings.PlainSettings;
import dev.replicheck.runtime.internal.slice.ExpandedComponent;
import dev.replicheck.runtime.internal.slice.ExpandedSlice;
import dev.replicheck.runtime.internal.state.FieldLayout;
import dev.replicheck.runtime.reflect.InvalidDataException;
import dev.replicheck.runtime.slice.Slice;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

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
        return originOf(slice, path)
                .refuse(path, "has no NetBindingComponent, so " + consequence + "; add one to the entity");
    }

    private static Origin originOf(ExpandedSlice slice, String path) {
        return slice.components(path).values().stream()
                .map(ExpandedComponent::origin)
                .findFirst()
                .orElse(Origin.NONE);
    }

    /** Refuses an entity that no worker could bring to life, as a spawn of it would be refused. */
    void requireSavable(
            String path,
            List<Class<? extends Component>> types,
            Function<Class<? extends Component>, List<FieldLayout>> fieldsOf) {
        if (types.contains(PersistentEntity.class)) {
            return;
        }
        for (Class<? extends Component> type : types) {
            for (FieldLayout field : fieldsOf.apply(type)) {
                if (field.needsPersistentEntity()) {
                    throw originOf(slice, path)
                            .refuse(
                                    path,
                                    "has no PersistentEntity, so " + field.name() + ", which is marked @Persist, would"
                                            + " not be saved; add \"PersistentEntity\": {} to the entity, or make the"
                                            + " field @Persist(optional = true)");
                }
            }
        }
    }

    /**
     * Declares the export, and the defaults of the plain settings that it leaves out, since each node fills those in.
     *
     * @param samples gives a new component, or null if there is none to look at
     */
    Declaration declare(Function<Class<? extends Component>, @Nullable Component> samples) {
        Map<Class<?>, Map<String, String>> defaults = new HashMap<>();
        Map<String, DeclaredMember> leftOut = new TreeMap<>();
        for (String path : slice.paths()) {
            for (ExpandedComponent expanded : slice.components(path).values()) {
                Class<? extends Component> type = expanded.schema().type();
                defaults.computeIfAbsent(type, absent -> {
                            Component sample = samples.apply(type);
                            return sample == null ? Map.of() : PlainSettings.defaults(sample);
                        })
                        .forEach((leaf, value) -> {
                            String name = expanded.schema().name() + "." + leaf;
                            if (!expanded.values().containsKey(leaf)) {
                                leftOut.put(name, DeclaredMember.value(name, Audience.EVERYONE, value));
                            }
                        });
            }
        }
        return new Declaration(
                Declaration.Head.of(Declaration.Kind.LEVEL, slice.name(), List.of("export " + slice.fingerprint())),
                List.copyOf(leftOut.values()));
    }
}
