package dev.replicheck.runtime.internal.slice;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.document.Cbor;
import dev.replicheck.runtime.internal.document.ErrorText;
import dev.replicheck.runtime.internal.document.Json;
import dev.replicheck.runtime.internal.document.Origin;
import dev.replicheck.runtime.internal.document.Value;
import dev.replicheck.runtime.internal.document.Xml;
import dev.replicheck.runtime.internal.settings.ComponentSchema;
import dev.replicheck.runtime.internal.settings.FieldPath;
import dev.replicheck.runtime.internal.settings.Refs;
import dev.replicheck.runtime.internal.settings.SavedComponent;
import dev.replicheck.runtime.internal.settings.SettingType.WordType;
import dev.replicheck.runtime.internal.slice.Definition.Action;
import dev.replicheck.runtime.internal.slice.Definition.ComponentPatch;
import dev.replicheck.runtime.internal.slice.Definition.EntityPatch;
import dev.replicheck.runtime.reflect.ComponentTypes;
import dev.replicheck.runtime.reflect.InvalidDataException;
import dev.replicheck.runtime.slice.Format;
import dev.replicheck.runtime.slice.SliceLibrary;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads and writes a slice's file, in each of its three forms. */
final class SliceFile {
    private static final int VERSION = 1;
    private static final String FORMAT = "format";
    private static final String ENTITIES = "entities";
    private static final String INSTANCES = "instances";
    private static final String SLICE = "slice";
    private static final String OVERRIDES = "overrides";
    static final String ADD = "add";
    private static final String REMOVE = "remove";
    private static final String DELETED = "deleted";

    private static final Xml LAYOUT = new Xml(
            SLICE,
            List.of(
                    new Xml.Section(ENTITIES, "entity", "name", List.of()),
                    new Xml.Section(
                            INSTANCES,
                            "instance",
                            "name",
                            List.of(new Xml.Section(OVERRIDES, "override", "entity", List.of())))));

    private SliceFile() {}

    static Definition read(ComponentTypes types, String name, Format format, byte[] bytes) {
        String file = name + format.extension();
        checkSize(file, bytes);
        Value root = switch (format) {
            case JSON -> Json.read(file, bytes);
            case XML -> LAYOUT.read(file, bytes);
            case BINARY -> Cbor.read(file, bytes);
        };
        return new DefinitionReader(types).read(name, format, root);
    }

    static byte[] write(Definition definition, Format format) {
        Value root = tree(definition);
        byte[] bytes = switch (format) {
            case JSON -> Json.write(root);
            case XML -> LAYOUT.write(root);
            case BINARY -> Cbor.write(root);
        };
        // A file that could not be read back must not replace one that can.
        checkSize(definition.name() + format.extension(), bytes);
        return bytes;
    }

    private static void checkSize(String file, byte[] bytes) {
        if (bytes.length > SliceLibrary.MAX_FILE_BYTES) {
            throw new Origin(file, 0)
                    .refuse("", "a file takes at most " + SliceLibrary.MAX_FILE_BYTES + " bytes; split it into slices");
        }
    }

    /** Returns the file's tree, leaving out whatever says nothing. */
    static Value tree(Definition definition) {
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
            body.put(SLICE, Value.of(instance.slice()));
            putObject(body, OVERRIDES, overrides.getOrDefault(name, Map.of()));
            instances.put(name, Value.object(body));
        });
        Map<String, Value> root = new LinkedHashMap<>();
        root.put(FORMAT, Value.ofInteger(VERSION));
        putObject(root, ENTITIES, entities);
        putObject(root, INSTANCES, instances);
        return Value.object(root);
    }

    private static Value override(EntityPatch patch) {
        Map<String, Value> body = components(patch, Action.CHANGE);
        putList(body, REMOVE, List.copyOf(components(patch, Action.REMOVE).keySet()));
        putObject(body, ADD, components(patch, Action.ADD));
        if (patch.deleted()) {
            body.put(DELETED, Value.of(true));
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

    /** Turns a file's tree into a definition, upgrading and checking each component's settings. */
    private static final class DefinitionReader {
        private static final List<String> SECTIONS = List.of(FORMAT, ENTITIES, INSTANCES);
        private static final List<String> INSTANCE_FIELDS = List.of(SLICE, OVERRIDES);

        private final ComponentTypes types;
        private final Refs refs = new NamedRefs();
        private final Map<String, EntityPatch> patches = new LinkedHashMap<>();
        private final Map<String, Definition.Instance> instances = new LinkedHashMap<>();

        DefinitionReader(ComponentTypes types) {
            this.types = types;
        }

        Definition read(String name, Format format, Value root) {
            // First, since a newer format may have sections that this one lacks.
            Value version = root.members("").get(FORMAT);
            if (version != null && SavedComponent.readVersion(version, FORMAT) > VERSION) {
                throw version.origin().refuse(FORMAT, "this build reads only up to format " + VERSION);
            }
            Map<String, Value> sections = root.members("", SECTIONS);
            members(sections.get(ENTITIES), ENTITIES).forEach(this::entity);
            members(sections.get(INSTANCES), INSTANCES).forEach(this::instance);
            return new Definition(name, format, patches, instances);
        }

        private void entity(String name, Value body) {
            SliceNames.entity(name, body.origin());
            Map<String, ComponentPatch> components = new LinkedHashMap<>();
            body.members(name).forEach((key, entry) -> component(name, key, Action.ADD, entry, components));
            patches.put(name, new EntityPatch(components, false, body.origin()));
        }

        private void instance(String name, Value body) {
            SliceNames.entity(name, body.origin());
            Map<String, Value> fields = body.members(name, INSTANCE_FIELDS);
            Value slice = fields.get(SLICE);
            if (slice == null) {
                throw body.origin().refuse(name, "an instance needs '" + SLICE + "', the name of its base");
            }
            String base = SliceNames.slice(slice.text(name, "a slice's name").strip(), slice.origin());
            instances.put(name, new Definition.Instance(base, slice.origin()));
            members(fields.get(OVERRIDES), name).forEach((path, patch) -> override(name + "/" + path, patch));
        }

        private void override(String path, Value body) {
            Map<String, Value> members = body.members(path);
            Value deleted = members.remove(DELETED);
            Value added = members.remove(ADD);
            Value removed = members.remove(REMOVE);
            Map<String, ComponentPatch> components = new LinkedHashMap<>();
            members.forEach((key, entry) -> component(path, key, Action.CHANGE, entry, components));
            for (String key : SavedComponent.words(removed, path)) {
                Value nothing =
                        Value.object(Map.of()).at(requireNonNull(removed).origin());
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

        private void component(
                String entity, String key, Action action, Value entry, Map<String, ComponentPatch> into) {
            ComponentSchema schema = SliceNames.schemaOfKey(types, key, entry.origin(), entity);
            String currentKey = schema.name() + SliceNames.label(key);
            String owner = entity + "/" + currentKey;
            SavedComponent saved = new SavedComponent(entry, owner);
            if (action != Action.REMOVE) {
                saved.upgrade(schema);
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
                throw entry.origin().refuse(entity, ErrorText.quote(currentKey) + " appears twice");
            }
        }

        private Map<String, Value> settings(ComponentSchema schema, SavedComponent saved, String owner) {
            try {
                return schema.parse(saved.settings(), owner, refs);
            } catch (InvalidDataException e) {
                int current = schema.version();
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

    /** Lets references keep their text while a file is read, before it is known what they point at. */
    private static final class NamedRefs implements Refs {
        private final Map<String, EntityId> ids = new HashMap<>();
        private final List<String> names = new ArrayList<>();

        @Override
        public EntityId resolve(String text, Class<?> target) {
            return ids.computeIfAbsent(text.strip(), name -> {
                names.add(name);
                return new EntityId(names.size());
            });
        }

        @Override
        public String name(EntityId id) {
            return names.get((int) id.value() - 1);
        }
    }
}
