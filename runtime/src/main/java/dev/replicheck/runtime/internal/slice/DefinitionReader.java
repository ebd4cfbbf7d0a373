package dev.replicheck.runtime.internal.slice;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.internal.document.Names;
import dev.replicheck.runtime.internal.document.Origin;
import dev.replicheck.runtime.internal.document.Value;
import dev.replicheck.runtime.internal.reflect.ComponentSchema;
import dev.replicheck.runtime.internal.reflect.FieldPath;
import dev.replicheck.runtime.internal.reflect.Refs;
import dev.replicheck.runtime.internal.reflect.SavedComponent;
import dev.replicheck.runtime.internal.reflect.Versions;
import dev.replicheck.runtime.internal.reflect.WordType;
import dev.replicheck.runtime.internal.slice.Definition.Action;
import dev.replicheck.runtime.internal.slice.Definition.ComponentPatch;
import dev.replicheck.runtime.internal.slice.Definition.EntityPatch;
import dev.replicheck.runtime.reflect.ComponentTypes;
import dev.replicheck.runtime.reflect.InvalidDataException;
import dev.replicheck.runtime.slice.Format;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns a file's tree into a definition, upgrading and checking each component's settings. */
final class DefinitionReader {
    private static final List<String> SECTIONS = List.of(SliceFile.FORMAT, SliceFile.ENTITIES, SliceFile.INSTANCES);
    private static final List<String> INSTANCE_FIELDS = List.of(SliceFile.SLICE, SliceFile.OVERRIDES);

    private final ComponentTypes types;
    private final Refs refs = new NamedRefs();
    private final Map<String, EntityPatch> patches = new LinkedHashMap<>();
    private final Map<String, Definition.Instance> instances = new LinkedHashMap<>();

    DefinitionReader(ComponentTypes types) {
        this.types = types;
    }

    Definition read(String name, Format format, Value root) {
        // First, since a newer format may have sections that this one lacks.
        Value version = root.members("").get(SliceFile.FORMAT);
        if (version != null && Versions.number(version, SliceFile.FORMAT) > SliceFile.VERSION) {
            throw version.origin().refuse(SliceFile.FORMAT, "this build reads only up to format " + SliceFile.VERSION);
        }
        Map<String, Value> sections = root.members("", SECTIONS);
        members(sections.get(SliceFile.ENTITIES), SliceFile.ENTITIES).forEach(this::entity);
        members(sections.get(SliceFile.INSTANCES), SliceFile.INSTANCES).forEach(this::instance);
        return new Definition(name, format, patches, instances);
    }

    private void entity(String name, Value body) {
        Naming.entity(name, body.origin());
        Map<String, ComponentPatch> components = new LinkedHashMap<>();
        body.members(name).forEach((key, entry) -> component(name, key, Action.ADD, entry, components));
        patches.put(name, new EntityPatch(components, false, body.origin()));
    }

    private void instance(String name, Value body) {
        Naming.entity(name, body.origin());
        Map<String, Value> fields = body.members(name, INSTANCE_FIELDS);
        Value slice = fields.get(SliceFile.SLICE);
        if (slice == null) {
            throw body.origin().refuse(name, "an instance needs '" + SliceFile.SLICE + "', the name of its base");
        }
        String base = Naming.slice(slice.text(name, "a slice's name").strip(), slice.origin());
        instances.put(name, new Definition.Instance(base, slice.origin()));
        members(fields.get(SliceFile.OVERRIDES), name).forEach((path, patch) -> override(name + "/" + path, patch));
    }

    private void override(String path, Value body) {
        Map<String, Value> members = body.members(path);
        Value deleted = members.remove(SliceFile.DELETED);
        Value added = members.remove(SliceFile.ADD);
        Value removed = members.remove(SliceFile.REMOVE);
        Map<String, ComponentPatch> components = new LinkedHashMap<>();
        members.forEach((key, entry) -> component(path, key, Action.CHANGE, entry, components));
        for (String key : SavedComponent.words(removed, path)) {
            Value nothing = Value.object(Map.of()).at(requireNonNull(removed).origin());
            component(path, key, Action.REMOVE, nothing, components);
        }
        members(added, path).forEach((key, entry) -> component(path, key, Action.ADD, entry, components));
        boolean gone = deleted != null
                && new WordType(Boolean.class).read(deleted, path, refs).equals(true);
        if (gone && !components.isEmpty()) {
            throw body.origin().refuse(path, "is both deleted and changed");
        }
        patches.put(path, new EntityPatch(components, gone, body.origin()));
    }

    private void component(String entity, String key, Action action, Value entry, Map<String, ComponentPatch> into) {
        ComponentSchema schema = Naming.schemaOfKey(types, key, entry.origin(), entity);
        String currentKey = schema.name() + Naming.label(key);
        String owner = entity + "/" + currentKey;
        SavedComponent saved = new SavedComponent(entry, owner);
        if (action != Action.REMOVE) {
            schema.versions().upgrade(saved);
        }
        ComponentPatch patch = new ComponentPatch(
                schema,
                action,
                settings(schema, saved, owner),
                marks(saved.prevented(), schema, entry, owner),
                marks(saved.forced(), schema, entry, owner),
                entry.origin());
        for (FieldPath leaf : schema.leaves()) {
            if (patch.forced().contains(leaf.path()) && !patch.values().containsKey(leaf.path())) {
                throw entry.origin().refuse(owner + "." + leaf.path(), "is forced, so it needs a value");
            }
        }
        if (into.put(currentKey, patch) != null) {
            throw entry.origin().refuse(entity, Names.quote(currentKey) + " appears twice");
        }
    }

    private Map<String, Value> settings(ComponentSchema schema, SavedComponent saved, String owner) {
        try {
            return schema.parse(saved.settings(), owner, refs);
        } catch (InvalidDataException e) {
            int current = schema.versions().current();
            if (saved.version() == current) {
                throw e;
            }
            String note = " (after converting from version " + saved.version() + " to " + current + ")";
            throw new Origin(e.file(), e.line()).refuse(e.path(), e.reason() + note, e);
        }
    }

    /** Returns the leaves within the marked paths. */
    private static Set<String> marks(List<String> paths, ComponentSchema schema, Value entry, String owner) {
        Set<String> leaves = new LinkedHashSet<>();
        paths.forEach(path -> leaves.addAll(schema.leavesWithin(schema.field(path, entry.origin(), owner))));
        return leaves;
    }

    private static Map<String, Value> members(@Nullable Value object, String path) {
        return object == null ? Map.of() : object.members(path);
    }
}
