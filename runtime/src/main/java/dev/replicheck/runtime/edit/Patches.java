package dev.replicheck.runtime.edit;

import dev.replicheck.runtime.internal.reflect.ComponentSchema;
import dev.replicheck.runtime.internal.slice.Definition;
import dev.replicheck.runtime.internal.slice.Definition.Action;
import dev.replicheck.runtime.internal.slice.Definition.ComponentPatch;
import dev.replicheck.runtime.internal.slice.Definition.EntityPatch;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes changed copies of a definition. A null in place of a patch removes it. */
final class Patches {
    private Patches() {}

    static EntityPatch entity(Definition slice, String path) {
        return slice.patches().getOrDefault(path, EntityPatch.EMPTY);
    }

    static ComponentPatch component(Definition slice, String path, String key, ComponentSchema schema) {
        return entity(slice, path).components().getOrDefault(key, ComponentPatch.of(schema, Action.CHANGE, Map.of()));
    }

    static Definition withEntity(Definition slice, String path, @Nullable EntityPatch patch) {
        return new Definition(slice.name(), slice.format(), with(slice.patches(), path, patch), slice.instances());
    }

    static Definition withComponent(Definition slice, String path, String key, @Nullable ComponentPatch patch) {
        EntityPatch entity = entity(slice, path);
        Map<String, ComponentPatch> components =
                with(entity.components(), key, patch == null || patch.doesNothing() ? null : patch);
        boolean emptyOverride = components.isEmpty() && !Definition.isOwn(path);
        return withEntity(slice, path, emptyOverride ? null : new EntityPatch(components, false, entity.origin()));
    }

    static Definition withInstance(Definition slice, String name, Definition.@Nullable Instance instance) {
        Map<String, EntityPatch> patches = new LinkedHashMap<>(slice.patches());
        patches.keySet().removeIf(path -> path.startsWith(name + "/"));
        return new Definition(slice.name(), slice.format(), patches, with(slice.instances(), name, instance));
    }

    private static <V> Map<String, V> with(Map<String, V> map, String key, @Nullable V value) {
        Map<String, V> changed = new LinkedHashMap<>(map);
        if (value == null) {
            changed.remove(key);
        } else {
            changed.put(key, value);
        }
        return changed;
    }
}
