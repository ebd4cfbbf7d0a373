package dev.replicheck.runtime.internal.slice;

import dev.replicheck.runtime.internal.document.Origin;
import dev.replicheck.runtime.internal.document.Value;
import dev.replicheck.runtime.internal.settings.ComponentSchema;
import dev.replicheck.runtime.slice.Format;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one slice's file says. Its maps are never changed.
 *
 * @param patches by path: a name alone for the slice's own entity, and a longer path for an override
 */
public record Definition(
        String name, Format format, Map<String, EntityPatch> patches, Map<String, Instance> instances) {

    /** A use of another slice. */
    public record Instance(String slice, Origin origin) {}

    /** What the slice does to one entity, by component key: a type's name, and perhaps a dash and a label. */
    public record EntityPatch(Map<String, ComponentPatch> components, boolean deleted, Origin origin) {
        public static final EntityPatch EMPTY = new EntityPatch(Map.of(), false, Origin.NONE);
    }

    /** What the slice does to one component. */
    public record ComponentPatch(
            ComponentSchema schema,
            Action action,
            Map<String, Value> values,
            Set<String> prevented,
            Set<String> forced,
            Origin origin) {

        public static ComponentPatch of(ComponentSchema schema, Action action, Map<String, Value> values) {
            return new ComponentPatch(schema, action, values, Set.of(), Set.of(), Origin.NONE);
        }

        public boolean doesNothing() {
            return action == Action.CHANGE && values.isEmpty() && prevented.isEmpty() && forced.isEmpty();
        }
    }

    /** A slice adds all the components of its own entities. It can also change and remove those that it inherits. */
    public enum Action {
        ADD,
        CHANGE,
        REMOVE
    }

    /** Returns whether both would be saved as the same file. */
    public boolean saysTheSameAs(@Nullable Definition other) {
        return other == this || (other != null && SliceFile.tree(this).equals(SliceFile.tree(other)));
    }

    public static boolean isOwn(String path) {
        return path.indexOf('/') < 0;
    }

    public EntityPatch entity(String path) {
        return patches.getOrDefault(path, EntityPatch.EMPTY);
    }

    public ComponentPatch component(String path, String key, ComponentSchema schema) {
        return entity(path).components().getOrDefault(key, ComponentPatch.of(schema, Action.CHANGE, Map.of()));
    }

    /** Returns a changed copy. Here and below, a null removes what is there. */
    public Definition withEntity(String path, @Nullable EntityPatch patch) {
        return new Definition(name, format, with(patches, path, patch), instances);
    }

    public Definition withComponent(String path, String key, @Nullable ComponentPatch patch) {
        EntityPatch entity = entity(path);
        Map<String, ComponentPatch> components =
                with(entity.components(), key, patch == null || patch.doesNothing() ? null : patch);
        boolean emptyOverride = components.isEmpty() && !isOwn(path);
        return withEntity(path, emptyOverride ? null : new EntityPatch(components, false, entity.origin()));
    }

    public Definition withInstance(String instanceName, @Nullable Instance instance) {
        Map<String, EntityPatch> kept = new LinkedHashMap<>(patches);
        kept.keySet().removeIf(path -> path.startsWith(instanceName + "/"));
        return new Definition(name, format, kept, with(instances, instanceName, instance));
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
