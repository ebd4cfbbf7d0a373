package dev.replicheck.runtime.internal.slice;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.document.AtomicFile;
import dev.replicheck.runtime.internal.document.ErrorText;
import dev.replicheck.runtime.internal.document.Origin;
import dev.replicheck.runtime.internal.settings.Refs;
import dev.replicheck.runtime.internal.settings.SettingMember;
import dev.replicheck.runtime.internal.settings.SettingType;
import dev.replicheck.runtime.reflect.ComponentFactory;
import dev.replicheck.runtime.reflect.ComponentTypes;
import dev.replicheck.runtime.reflect.InvalidDataException;
import dev.replicheck.runtime.slice.Format;
import dev.replicheck.runtime.slice.Slice;
import dev.replicheck.runtime.slice.SliceInstance;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Collections;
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
    private final Map<String, Map<String, ExpandedComponent>> entities;
    private final List<String> prevented;
    private final Map<String, EntityId> staticIds = new LinkedHashMap<>();
    private final Map<EntityId, String> pathsByStaticId = new HashMap<>();
    private @Nullable String fingerprint;

    ExpandedSlice(
            ComponentTypes types,
            Definition definition,
            Map<String, Map<String, ExpandedComponent>> entities,
            List<String> prevented) {
        this.types = types;
        this.definition = definition;
        this.entities = entities;
        this.prevented = List.copyOf(prevented);
        for (String path : entities.keySet()) {
            EntityId id = new EntityId(hash(List.of(name(), path)) | Long.MIN_VALUE);
            String other = pathsByStaticId.put(id, path);
            if (other != null) {
                throw Origin.NONE.refuse(path, "has the same static id as '" + other + "'; rename one");
            }
            staticIds.put(path, id);
        }
    }

    /** Refuses a slice that a program has implemented itself. */
    public static ExpandedSlice of(Slice slice) {
        if (slice instanceof ExpandedSlice own) {
            return own;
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
        components(path);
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

    /** Creates one entity of this slice as a level, with all its settings or with only the plain ones. */
    public Entity createStatic(String path, ComponentFactory factory, boolean plainOnly) {
        return create(path, path, staticIds, factory, setting -> !plainOnly || setting.isPlain());
    }

    /** Returns whether the entity at {@code path} has a component that is a {@code type}. */
    public boolean has(String path, Class<?> type) {
        return components(path).values().stream()
                .anyMatch(expanded -> type.isAssignableFrom(expanded.schema().type()));
    }

    /** Returns the path of the entity that has a static id. */
    public Optional<String> pathOf(EntityId id) {
        return Optional.ofNullable(pathsByStaticId.get(id));
    }

    /** Returns an entity's components by key. */
    public Map<String, ExpandedComponent> components(String path) {
        return Origin.NONE.lookUp("", "entity", path, entities);
    }

    public ExpandedComponent component(String path, String key) {
        return Origin.NONE.lookUp(path, "component", key, components(path));
    }

    /** Creates one component for a tool to look at, with static ids in its references. Its defaults are not checked. */
    public Component preview(String path, String key, ExpandedComponent expanded) {
        return configure(path, key, expanded, staticIds, types.factory());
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
        List<String> texts = new ArrayList<>(List.of(name()));
        new TreeMap<>(entities).forEach((path, components) -> {
            Collections.addAll(texts, "entity", path);
            components.forEach((key, expanded) -> {
                Collections.addAll(
                        texts,
                        "component",
                        key,
                        String.valueOf(expanded.schema().version()));
                new TreeMap<>(expanded.values()).forEach((leaf, value) -> {
                    SettingType type = expanded.schema()
                            .field(leaf, Origin.NONE, key)
                            .member()
                            .type();
                    // With ids for paths, so that it does not matter which slice set a reference.
                    Object read = type.read(value, leaf, new PathRefs(this, expanded.prefixOf(leaf, path), staticIds));
                    Collections.addAll(
                            texts, leaf, type.write(read, leaf, Refs.BY_ID).toString());
                });
            });
        });
        return HexFormat.of().toHexDigits(hash(texts));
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
        AtomicFile.save(file, toBytes(format));
    }

    @Override
    public String toString() {
        return "slice '" + name() + "'";
    }

    /** Checks references, and the records that overrides have put together. */
    void check() {
        entities.forEach((path, components) -> components.forEach((key, expanded) ->
                expanded.schema().check(expanded.values(), path + "/" + key, refsOfLeaf(path, expanded, staticIds))));
    }

    private Entity create(
            String path,
            String name,
            Map<String, EntityId> ids,
            ComponentFactory factory,
            Predicate<SettingMember> chosen) {
        Entity entity = new Entity(requireNonNull(ids.get(path)), name);
        components(path).forEach((key, expanded) -> {
            Component component = configure(path, key, expanded.only(chosen), ids, factory);
            try {
                expanded.schema()
                        .capture(
                                component,
                                path + "/" + key,
                                Refs.BY_ID,
                                setting -> chosen.test(setting)
                                        && !expanded.values().containsKey(setting.name()));
            } catch (InvalidDataException badDefault) {
                throw expanded.origin().refuse(badDefault.path(), badDefault.reason(), badDefault);
            }
            entity.add(component);
        });
        return entity;
    }

    private Component configure(
            String path, String key, ExpandedComponent expanded, Map<String, EntityId> ids, ComponentFactory factory) {
        Component component = factory.create(expanded.schema().type());
        expanded.schema().apply(component, expanded.values(), path + "/" + key, refsOfLeaf(path, expanded, ids));
        return component;
    }

    private Function<String, Refs> refsOfLeaf(String path, ExpandedComponent expanded, Map<String, EntityId> ids) {
        return leaf -> new PathRefs(this, expanded.prefixOf(leaf, path), ids);
    }

    /** Hashes a sequence of texts, so that no two sequences give the hash the same bytes. */
    private static long hash(List<String> texts) {
        try {
            MessageDigest sha256 = MessageDigest.getInstance("SHA-256");
            texts.forEach(text -> sha256.update((text.length() + ":" + text).getBytes(StandardCharsets.UTF_8)));
            return ByteBuffer.wrap(sha256.digest()).getLong();
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has SHA-256", e);
        }
    }

    /** References as paths. The {@code prefix} leads from the slice that reads a path to the inner one that it came from. */
    private record PathRefs(ExpandedSlice slice, String prefix, Map<String, EntityId> ids) implements Refs {
        @Override
        public EntityId resolve(String text, Class<?> target) {
            if (text.startsWith("#")) {
                return BY_ID.resolve(text, target);
            }
            String path = prefix + text;
            if (!slice.entities.containsKey(path)) {
                throw new IllegalArgumentException(ErrorText.unknown("entity", path, slice.paths()));
            }
            if (target != Component.class && !slice.has(path, target)) {
                throw new IllegalArgumentException("'" + path + "' has no " + target.getSimpleName());
            }
            return requireNonNull(ids.get(path));
        }

        @Override
        public String name(EntityId id) {
            return slice.pathOf(id).map(path -> prefix + path).orElseGet(id::toString);
        }
    }
}
