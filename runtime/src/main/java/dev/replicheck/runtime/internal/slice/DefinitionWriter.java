package dev.replicheck.runtime.internal.slice;

import dev.replicheck.runtime.internal.document.Value;
import dev.replicheck.runtime.internal.reflect.ComponentSchema;
import dev.replicheck.runtime.internal.slice.Definition.Action;
import dev.replicheck.runtime.internal.slice.Definition.ComponentPatch;
import dev.replicheck.runtime.internal.slice.Definition.EntityPatch;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Turns a definition into a file's tree, leaving out whatever says nothing. */
final class DefinitionWriter {
    private DefinitionWriter() {}

    static Value write(Definition definition) {
        Map<String, Value> entities = new LinkedHashMap<>();
        Map<String, Map<String, Value>> overrides = new HashMap<>();
        definition.patches().forEach((path, patch) -> {
            if (Definition.isOwn(path)) {
                entities.put(path, Value.object(components(patch, Action.ADD)));
            } else {
                String[] steps = path.split("/", 2);
                overrides
                        .computeIfAbsent(steps[0], name -> new LinkedHashMap<>())
                        .put(steps[1], override(patch));
            }
        });
        Map<String, Value> instances = new LinkedHashMap<>();
        definition.instances().forEach((name, instance) -> {
            Map<String, Value> body = new LinkedHashMap<>();
            body.put(SliceFile.SLICE, Value.of(instance.slice()));
            putObject(body, SliceFile.OVERRIDES, overrides.getOrDefault(name, Map.of()));
            instances.put(name, Value.object(body));
        });
        Map<String, Value> root = new LinkedHashMap<>();
        root.put(SliceFile.FORMAT, Value.ofInteger(SliceFile.VERSION));
        putObject(root, SliceFile.ENTITIES, entities);
        putObject(root, SliceFile.INSTANCES, instances);
        return Value.object(root);
    }

    private static Value override(EntityPatch patch) {
        Map<String, Value> body = components(patch, Action.CHANGE);
        putList(
                body,
                SliceFile.REMOVE,
                List.copyOf(components(patch, Action.REMOVE).keySet()));
        putObject(body, SliceFile.ADD, components(patch, Action.ADD));
        if (patch.deleted()) {
            body.put(SliceFile.DELETED, Value.of(true));
        }
        return Value.object(body);
    }

    private static Map<String, Value> components(EntityPatch patch, Action action) {
        Map<String, Value> components = new LinkedHashMap<>();
        patch.components().forEach((key, component) -> {
            if (component.action() == action) {
                components.put(key, component(component));
            }
        });
        return components;
    }

    private static Value component(ComponentPatch patch) {
        Map<String, Value> body = patch.schema().nest(patch.values()).members("");
        putList(body, ComponentSchema.PREVENT, patch.schema().outermost(patch.prevented()));
        putList(body, ComponentSchema.FORCE, patch.schema().outermost(patch.forced()));
        return Value.object(body);
    }

    private static void putObject(Map<String, Value> parent, String name, Map<String, Value> members) {
        if (!members.isEmpty()) {
            parent.put(name, Value.object(members));
        }
    }

    private static void putList(Map<String, Value> parent, String name, List<String> words) {
        if (!words.isEmpty()) {
            parent.put(name, Value.list(words.stream().map(Value::of).toList()));
        }
    }
}
