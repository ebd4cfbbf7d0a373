package dev.replicheck.runtime.internal.slice;

import dev.replicheck.runtime.TransformComponent;
import dev.replicheck.runtime.internal.document.Origin;
import dev.replicheck.runtime.internal.document.Value;
import dev.replicheck.runtime.internal.slice.Definition.Action;
import dev.replicheck.runtime.internal.slice.Definition.ComponentPatch;
import dev.replicheck.runtime.internal.slice.Definition.EntityPatch;
import dev.replicheck.runtime.internal.slice.Definition.Instance;
import dev.replicheck.runtime.reflect.ComponentTypes;
import dev.replicheck.runtime.slice.SliceLibrary;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/**
 * Expands a slice's instances and applies its overrides.
 *
 * <p>It goes depth first. A slice's entities are its own, which begin empty, and those of each instance's base, under the
 * instance's name. Its patches are applied on top, so the outer slice wins unless an inner one prevents that. Each base is
 * read and expanded once, however often it is used, and its instances share the components that they leave alone.
 *
 * <p>A few small files can thus stand for billions of entities, so every size is checked before it is made.
 */
public final class Expansion {
    /** A slice's entities by path, each as its components by key. */
    private record Expanded(
            Map<String, Map<String, ExpandedComponent>> entities, List<String> prevented, int height, long weight) {}

    private final BiFunction<String, Origin, Definition> bases;
    private final Map<String, Expanded> done = new HashMap<>();
    private final List<String> open = new ArrayList<>();
    private long pathCharacters;

    private Expansion(BiFunction<String, Origin, Definition> bases) {
        this.bases = bases;
    }

    /** Expands and checks a definition. {@code bases} gives the definition that is asked for at an origin. */
    public static ExpandedSlice of(
            ComponentTypes types, Definition definition, BiFunction<String, Origin, Definition> bases) {
        Expanded expanded = new Expansion(bases).expand(definition);
        ExpandedSlice slice = new ExpandedSlice(types, definition, expanded.entities(), expanded.prevented());
        slice.check();
        checkAncestry(slice);
        return slice;
    }

    private Expanded expand(Definition definition) {
        open.add(definition.name());
        Map<String, Map<String, ExpandedComponent>> entities = new LinkedHashMap<>();
        List<String> prevented = new ArrayList<>();
        definition.patches().keySet().stream().filter(Definition::isOwn).forEach(name -> entities.put(name, Map.of()));
        int height = 0;
        long weight = 0;
        for (Map.Entry<String, Instance> instance : definition.instances().entrySet()) {
            String name = instance.getKey();
            Origin origin = instance.getValue().origin();
            Expanded base = base(name, instance.getValue().slice(), origin);
            height = Math.max(height, base.height());
            weight += base.weight();
            checkSize(entities.size() + base.entities().size(), weight, origin, name);
            countPaths(name, base.entities().keySet(), origin);
            countPaths(name, base.prevented(), origin);
            base.entities().forEach((path, components) -> entities.put(name + "/" + path, components));
            base.prevented().forEach(field -> prevented.add(name + "/" + field));
        }
        definition.patches().forEach((path, patch) -> apply(definition.name(), path, patch, entities, prevented));
        // Deleted entities still count, so that they cannot hide unbounded work.
        weight = Math.max(weight, weigh(entities));
        checkSize(
                entities.size(),
                weight,
                new Origin(definition.name() + definition.format().extension(), 0),
                "");
        open.remove(open.size() - 1);
        return new Expanded(entities, prevented, height + 1, weight);
    }

    /** Long names in deep instances make gigabytes of paths from a small file, so they are counted before they are made. */
    private void countPaths(String instance, Collection<String> paths, Origin origin) {
        for (String path : paths) {
            pathCharacters += instance.length() + 1 + path.length();
        }
        if (pathCharacters > SliceLibrary.MAX_PATH_CHARACTERS) {
            throw origin.refuse(
                    "",
                    "the slice's paths expand to more than " + SliceLibrary.MAX_PATH_CHARACTERS
                            + " characters; use shorter names or fewer levels");
        }
    }

    private Expanded base(String name, String slice, Origin origin) {
        if (open.contains(slice)) {
            List<String> cycle = open.subList(open.indexOf(slice), open.size());
            throw origin.refuse(name, "slices contain each other: " + String.join(" -> ", cycle) + " -> " + slice);
        }
        Expanded base = done.get(slice);
        if (open.size() + (base == null ? 1 : base.height()) > SliceLibrary.MAX_NESTING) {
            throw origin.refuse(name, "slices nest more than " + SliceLibrary.MAX_NESTING + " deep");
        }
        if (base == null) {
            base = expand(bases.apply(slice, origin));
            done.put(slice, base);
        }
        return base;
    }

    private static void apply(
            String slice,
            String path,
            EntityPatch patch,
            Map<String, Map<String, ExpandedComponent>> entities,
            List<String> prevented) {
        Map<String, ExpandedComponent> inherited = patch.origin().lookUp("", "entity", path, entities);
        if (patch.deleted()) {
            entities.remove(path);
            return;
        }
        int scope = path.split("/", -1).length;
        Map<String, ExpandedComponent> components = new LinkedHashMap<>(inherited);
        patch.components().forEach((key, change) -> {
            ExpandedComponent component = target(path, key, change, inherited);
            if (change.action() == Action.REMOVE) {
                components.remove(key);
            } else {
                components.put(
                        key,
                        component.patched(change, slice, scope, leaf -> prevented.add(path + "/" + key + "." + leaf)));
            }
        });
        entities.put(path, components);
    }

    private static ExpandedComponent target(
            String path, String key, ComponentPatch change, Map<String, ExpandedComponent> inherited) {
        ExpandedComponent component = inherited.get(key);
        if (change.action() == Action.ADD) {
            if (component != null) {
                throw change.origin().refuse(path, "its base already has a '" + key + "'; a second one needs a label");
            }
            return ExpandedComponent.blank(change.schema(), change.origin());
        }
        if (component == null) {
            throw change.origin()
                    .refuse(
                            path,
                            "its base has no '" + key + "', only " + inherited.keySet()
                                    + "; a new component goes under '" + SliceFile.ADD + "'");
        }
        return component;
    }

    private static long weigh(Map<String, Map<String, ExpandedComponent>> entities) {
        return entities.values().stream()
                .mapToLong(components -> 1
                        + components.values().stream()
                                .mapToLong(ExpandedComponent::weight)
                                .sum())
                .sum();
    }

    private static void checkSize(int entities, long weight, Origin origin, String path) {
        if (entities > SliceLibrary.MAX_ENTITIES) {
            throw origin.refuse(path, "the slice expands to more than " + SliceLibrary.MAX_ENTITIES + " entities");
        }
        if (weight > SliceLibrary.MAX_VALUES) {
            throw origin.refuse(path, "the slice expands to more than " + SliceLibrary.MAX_VALUES + " values");
        }
    }

    private record Parent(String path, Origin origin) {}

    /** Refuses transforms that could not follow their parents: those in a ring, and those too deep. */
    private static void checkAncestry(ExpandedSlice slice) {
        Map<String, Parent> parents = new LinkedHashMap<>();
        for (String path : slice.paths()) {
            for (ExpandedComponent component : slice.components(path).values()) {
                Value parent = component.values().get("parent");
                if (component.schema().type() == TransformComponent.class && parent != null && !parent.isNothing()) {
                    String name = component.prefixOf("parent", path)
                            + parent.text(path, "a name").strip();
                    parents.put(path, new Parent(name, parent.origin()));
                }
            }
        }
        parents.forEach((path, first) -> {
            int depth = 1;
            for (Parent parent = first; parent != null; parent = parents.get(parent.path())) {
                if (parent.path().equals(path)) {
                    throw first.origin().refuse(path + "/Transform.parent", "makes it its own ancestor");
                }
                if (depth++ > TransformComponent.MAX_DEPTH) {
                    throw first.origin()
                            .refuse(
                                    path + "/Transform.parent",
                                    "gives it more than " + TransformComponent.MAX_DEPTH + " ancestors");
                }
            }
        });
    }
}
