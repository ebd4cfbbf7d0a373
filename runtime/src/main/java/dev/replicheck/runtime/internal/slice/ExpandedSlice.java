package dev.replicheck.runtime.internal.slice;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.document.AtomicFile;
import dev.replicheck.runtime.internal.document.Names;
import dev.replicheck.runtime.internal.document.Origin;
import dev.replicheck.runtime.internal.reflect.Member;
import dev.replicheck.runtime.internal.reflect.Refs;
import dev.replicheck.runtime.internal.reflect.ValueType;
import dev.replicheck.runtime.reflect.ComponentFactory;
import dev.replicheck.runtime.reflect.ComponentTypes;
import dev.replicheck.runtime.reflect.InvalidDataException;
import dev.replicheck.runtime.slice.Format;
import dev.replicheck.runtime.slice.Slice;
import dev.replicheck.runtime.slice.SliceInstance;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A slice with every instance expanded and every override applied. */
public final class ExpandedSlice implements Slice {
    private final ComponentTypes types;
    private final Definition definition;
    private final Map<String, Map<String, Part>> entities;
    private final List<String> prevented;
    private final Map<String, EntityId> staticIds = new LinkedHashMap<>();
    private final Map<EntityId, String> pathsByStaticId = new HashMap<>();
    private @Nullable String fingerprint;

    ExpandedSlice(
            ComponentTypes types,
            Definition definition,
            Map<String, Map<String, Part>> entities,
            List<String> prevented) {
        this.types = types;
        this.definition = definition;
        this.entities = entities;
        this.prevented = List.copyOf(prevented);
        for (String path : entities.keySet()) {
            EntityId id = new EntityId(new Digest().add(name()).add(path).finish() | Long.MIN_VALUE);
            String other = pathsByStaticId.put(id, path);
            if (other != null) {
                throw Origin.NONE.refuse(path, "has the same static id as '" + other + "'; rename one");
            }
            staticIds.put(path, id);
        }
    }

    /** Refuses a slice that a program has implemented itself. */
    public static ExpandedSlice of(Slice slice) {
        if (slice instanceof ExpandedSlice expanded) {
            return expanded;
        }
        throw new IllegalArgumentException("Use a Slice from a SliceLibrary or Slice.of, not a mock or a wrapper");
    }

    @Override
    public String name() {
        return definition.name();
    }

    @Override
    public List<String> paths() {
        return List.copyOf(entities.keySet());
    }

    @Override
    public List<String> preventedOverrides() {
        return prevented;
    }

    @Override
    public EntityId staticId(String path) {
        parts(path);
        return requireNonNull(staticIds.get(path));
    }

    @Override
    public SliceInstance instantiate(Supplier<EntityId> ids) {
        return instantiate(ids, types.factory(), path -> path);
    }

    /** Creates the entities with a node's own factory. */
    public SliceInstance instantiate(
            Supplier<EntityId> ids, ComponentFactory factory, UnaryOperator<String> nameOfPath) {
        Map<String, EntityId> idsByPath = new HashMap<>();
        entities.keySet().forEach(path -> idsByPath.put(path, ids.get()));
        Map<String, Entity> created = new LinkedHashMap<>();
        entities.keySet()
                .forEach(path ->
                        created.put(path, create(path, nameOfPath.apply(path), idsByPath, factory, setting -> true)));
        return new SliceInstance(created);
    }

    /** Creates one entity of this slice as a level, with only the chosen settings applied. */
    public Entity createStatic(String path, ComponentFactory factory, Predicate<Member> chosen) {
        return create(path, path, staticIds, factory, chosen);
    }

    /** Returns whether the entity at {@code path} has a component that is a {@code type}. */
    public boolean has(String path, Class<?> type) {
        return parts(path).values().stream()
                .anyMatch(part -> type.isAssignableFrom(part.schema().type()));
    }

    /** Returns the path of the entity that has a static id. */
    public Optional<String> pathOf(EntityId id) {
        return Optional.ofNullable(pathsByStaticId.get(id));
    }

    /** Returns an entity's components by key. */
    public Map<String, Part> parts(String path) {
        Map<String, Part> parts = entities.get(path);
        if (parts == null) {
            throw Origin.NONE.refuse("", Names.unknown("entity", path, entities.keySet()));
        }
        return parts;
    }

    public Part part(String path, String key) {
        Part part = parts(path).get(key);
        if (part == null) {
            throw Origin.NONE.refuse(
                    path, Names.unknown("component", key, parts(path).keySet()));
        }
        return part;
    }

    /** Creates one component for a tool to look at, with static ids in its references. Its defaults are not checked. */
    public Component preview(String path, String key, Part part) {
        return configure(path, key, part, staticIds, types.factory());
    }

    /** Returns the translation between static ids and paths from the top of this slice. */
    public Refs refs() {
        return new PathRefs(this, "", staticIds);
    }

    /** Returns the names that a slice which holds this one as {@code instance} has for its static ids. */
    public Refs refsSeenFrom(String instance) {
        return new PathRefs(this, instance + "/", staticIds);
    }

    @Override
    public String fingerprint() {
        // Threads may each compute it, and all get the same.
        String known = fingerprint;
        if (known == null) {
            known = digest();
            fingerprint = known;
        }
        return known;
    }

    private String digest() {
        Digest digest = new Digest().add(name());
        new TreeMap<>(entities).forEach((path, parts) -> {
            digest.add("entity").add(path);
            parts.forEach((key, part) -> {
                digest.add("component")
                        .add(key)
                        .add(String.valueOf(part.schema().versions().current()));
                new TreeMap<>(part.values()).forEach((leaf, value) -> {
                    ValueType type =
                            part.schema().field(leaf, Origin.NONE, key).member().type();
                    // With ids for paths, so that it does not matter which slice set a reference.
                    Object read = type.read(value, leaf, new PathRefs(this, part.prefixOf(leaf, path), staticIds));
                    digest.add(leaf).add(type.write(read, leaf, Refs.BY_ID).toString());
                });
            });
        });
        return HexFormat.of().toHexDigits(digest.finish());
    }

    @Override
    public byte[] toBytes(Format format) {
        return SliceFile.write(definition, format);
    }

    @Override
    public void save(Path file) {
        Format format = Format.ofFile(file.toString())
                .orElseThrow(() -> new IllegalArgumentException(
                        "Cannot save " + file + ": its name must end in .json, .xml or .cbor"));
        AtomicFile.write(file, toBytes(format));
    }

    @Override
    public String toString() {
        return "slice '" + name() + "'";
    }

    /** Checks references, and the records that overrides have put together. */
    void check() {
        entities.forEach((path, parts) -> parts.forEach((key, part) ->
                part.schema().check(part.values(), path + "/" + key, refsOfLeaf(path, part, staticIds))));
        Ancestry.check(this);
    }

    boolean has(String path) {
        return entities.containsKey(path);
    }

    private Entity create(
            String path, String name, Map<String, EntityId> ids, ComponentFactory factory, Predicate<Member> chosen) {
        Entity entity = new Entity(requireNonNull(ids.get(path)), name);
        parts(path).forEach((key, part) -> {
            Component component = configure(path, key, part.only(chosen), ids, factory);
            try {
                part.schema()
                        .capture(
                                component,
                                path + "/" + key,
                                Refs.BY_ID,
                                setting ->
                                        chosen.test(setting) && !part.values().containsKey(setting.name()));
            } catch (InvalidDataException badDefault) {
                throw part.origin().refuse(badDefault.path(), badDefault.reason(), badDefault);
            }
            entity.add(component);
        });
        return entity;
    }

    private Component configure(
            String path, String key, Part part, Map<String, EntityId> ids, ComponentFactory factory) {
        Component component = factory.create(part.schema().type());
        part.schema().apply(component, part.values(), path + "/" + key, refsOfLeaf(path, part, ids));
        return component;
    }

    private Function<String, Refs> refsOfLeaf(String path, Part part, Map<String, EntityId> ids) {
        return leaf -> new PathRefs(this, part.prefixOf(leaf, path), ids);
    }
}
