package dev.replicheck.runtime.internal.record;

import static dev.replicheck.runtime.internal.settings.FieldPath.last;
import static dev.replicheck.runtime.internal.settings.FieldPath.parent;
import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.codec.Shape;
import dev.replicheck.runtime.internal.codec.ShapeChanges;
import dev.replicheck.runtime.internal.codec.Translation;
import dev.replicheck.runtime.internal.codec.TypeRef;
import dev.replicheck.runtime.internal.codec.ValueType;
import dev.replicheck.runtime.internal.codec.ValueTypes;
import dev.replicheck.runtime.internal.game.GameDefinition;
import dev.replicheck.runtime.internal.schema.DeclaredMember;
import dev.replicheck.runtime.internal.settings.ComponentSchema;
import dev.replicheck.runtime.internal.settings.FieldPath;
import dev.replicheck.runtime.internal.settings.SavedComponent;
import dev.replicheck.runtime.internal.state.FieldLayout;
import dev.replicheck.runtime.internal.wire.MapBody;
import dev.replicheck.runtime.internal.wire.Viewers;
import dev.replicheck.runtime.reflect.SavedFields;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a converter sees of a component in a record: its {@code @Persist} fields, and behind them its plain settings. As
 * in a file, a map is a list of records with a {@code key} and a {@code value}.
 */
final class ConvertedFields implements SavedFields {
    private static final Logger LOG = LoggerFactory.getLogger(ConvertedFields.class);

    private final Map<String, SavedEntity.Field> fields;
    private final Map<String, FieldLayout> declared = new HashMap<>();
    private final Set<String> written = new LinkedHashSet<>();
    private final SavedComponent settings;
    private final ComponentSchema schema;
    private final ValueTypes types;
    // They have the codecs that a saved shape only names.
    private final Shape[] declaredShapes;
    private boolean usedSavedField;

    private record Encoded(Shape shape, byte[] bytes) {}

    /** Works on {@code fields} and {@code settings} in place. */
    ConvertedFields(
            Map<String, SavedEntity.Field> fields,
            SavedComponent settings,
            Class<? extends Component> type,
            GameDefinition game) {
        this.fields = fields;
        this.settings = settings;
        schema = ComponentSchema.of(type);
        types = game.newValueTypes();
        List<Shape> shapes = new ArrayList<>();
        for (FieldLayout layout : game.fieldsOf(type)) {
            shapes.addAll(layout.shapes());
            if (layout.persisted()) {
                declared.put(layout.field().getName(), layout);
            }
        }
        // A field may have been renamed or moved since the converter was written.
        for (Class<? extends Component> holder : game.componentClasses()) {
            for (FieldLayout layout : game.fieldsOf(holder)) {
                for (String former : layout.formerNames()) {
                    boolean wasHere =
                            former.contains(".") ? game.componentNamed(parent(former)) == type : holder == type;
                    if (wasHere && !schema.paths().contains(last(former))) {
                        declared.putIfAbsent(last(former), layout);
                        shapes.addAll(layout.shapes());
                    }
                }
            }
        }
        declaredShapes = shapes.toArray(new Shape[0]);
    }

    /**
     * Throws if the converter has left a value where nothing would read it. A step may leave one for the next.
     *
     * @param shaped false for a record of 0.1.0, which must open even if its converter writes a dropped setting
     */
    void requireWritesDeclared(boolean shaped) {
        Set<String> fieldPaths = new TreeSet<>();
        declared.forEach((name, layout) ->
                addPaths(name, layout.keys() == null ? layout.values().shape() : Shape.UNKNOWN, fieldPaths));
        List<String> strays = new ArrayList<>();
        for (String path : written) {
            boolean read = (isSaved(path) ? fieldPaths : schema.paths()).contains(path) || !has(path);
            if (!read && schema.paths().contains(path)) {
                strays.add("'" + path + "' as a saved field, but it is a setting now: remove the field, then set it");
            } else if (!read) {
                Set<String> known = new TreeSet<>(fieldPaths);
                known.addAll(schema.paths());
                String within = known.contains(parent(path)) ? parent(path) : "";
                known.removeIf(other -> !parent(other).equals(within));
                strays.add("'" + path + "'"
                        + (known.contains(path)
                                ? " as a setting, but it is a saved field: get the value, then set it"
                                : ", which is none of " + known));
            }
        }
        if (strays.isEmpty()) {
            return;
        }
        String mistake = "The converter of " + schema.name() + " writes " + String.join("; and ", strays);
        if (shaped || usedSavedField) {
            throw new MalformedDataException(mistake);
        }
        LOG.warn("{}. That value is dropped", mistake);
    }

    @Override
    public <T> Optional<T> get(String path, Class<T> type) {
        return isSaved(path) ? read(path, TypeRef.of(type)) : settings.get(path, type);
    }

    @Override
    public <T> Optional<List<T>> getList(String path, Class<T> itemType) {
        return isSaved(path)
                ? read(path, new TypeRef(List.class, List.of(TypeRef.of(itemType))))
                : settings.getList(path, itemType);
    }

    @Override
    public void set(String path, Object value) {
        noteWritten(path);
        FieldLayout layout = declared.get(path);
        if (!isSaved(path) && !declared.containsKey(top(path))) {
            settings.set(path, value);
        } else if (value instanceof Map<?, ?> map) {
            setMap(path, map, layout);
        } else {
            put(path, encode(value, layout == null ? null : layout.values()));
        }
    }

    @Override
    public void rename(String from, String to) {
        if (has(from)) {
            noteWritten(to);
        }
        FieldLayout layout = declared.get(to);
        if (!isSaved(from) && layout != null && layout.keys() == null) {
            settings.get(from, layout.values().raw()).ifPresent(value -> set(to, value));
            settings.remove(from);
        } else if (!isSaved(from)) {
            settings.rename(from, to);
        } else if (from.equals(top(from)) && to.equals(top(to))) {
            usedSavedField = true;
            SavedEntity.Field field = requireNonNull(fields.remove(from));
            fields.put(to, field.renamed(to));
        } else {
            find(from).ifPresent(value -> {
                remove(from);
                put(to, value);
            });
        }
    }

    @Override
    public void remove(String path) {
        if (!isSaved(path)) {
            settings.remove(path);
        } else if (path.equals(top(path))) {
            fields.remove(path);
        } else {
            find(parent(path)).ifPresent(record -> put(parent(path), without(record, last(path))));
        }
    }

    @SuppressWarnings("unchecked") // The type is the one that the caller asked for.
    private <T> Optional<T> read(String path, TypeRef type) {
        ValueType<Object> wanted = types.of(type);
        return find(path).map(value -> {
            // Or a component that is asked for under another name would be read as zero.
            String conflict = ShapeChanges.conflict(wanted.shape(), value.shape(), ShapeChanges.Demand.SOME_SAVES);
            if (conflict != null) {
                throw new IllegalArgumentException(path + " is " + wanted.shape() + " in the converter and "
                        + value.shape() + " in the record: " + conflict);
            }
            return (T) wanted.decode(translate(value, wanted.shape()));
        });
    }

    private Optional<Encoded> find(String path) {
        usedSavedField = true;
        if (path.equals(top(path))) {
            return Optional.ofNullable(fields.get(path)).map(ConvertedFields::valueOf);
        }
        return find(parent(path))
                .flatMap(record -> partsOf(record).stream()
                        .filter(part -> part.name().equals(last(path)))
                        .findFirst()
                        .map(part ->
                                new Encoded(part.shape(), translate(record, Shape.record("Part", List.of(part))))));
    }

    private void put(String path, Encoded value) {
        if (path.equals(top(path))) {
            store(path, List.of(value.shape()), value.bytes());
            return;
        }
        // A record's bytes are those of its components, one after another.
        Encoded rest = find(parent(path))
                .map(record -> without(record, last(path)))
                .orElse(new Encoded(Shape.record("Record", List.of()), Bytes.NONE));
        List<Shape.Part> parts = new ArrayList<>(rest.shape().parts());
        parts.add(new Shape.Part(last(path), List.of(), false, value.shape()));
        byte[] bytes = Arrays.copyOf(rest.bytes(), rest.bytes().length + value.bytes().length);
        System.arraycopy(value.bytes(), 0, bytes, rest.bytes().length, value.bytes().length);
        put(parent(path), new Encoded(rest.shape().with(parts), bytes));
    }

    private void setMap(String name, Map<?, ?> map, @Nullable FieldLayout layout) {
        List<Shape> shapes = List.of(Shape.UNKNOWN, Shape.UNKNOWN);
        Map<Bytes, byte[]> entries = new TreeMap<>();
        for (Map.Entry<?, ?> entry : map.entrySet()) {
            Encoded key = encode(entry.getKey(), layout == null ? null : layout.keys());
            Encoded value = encode(entry.getValue(), layout == null ? null : layout.values());
            if (!entries.isEmpty() && !shapes.equals(List.of(key.shape(), value.shape()))) {
                throw new IllegalArgumentException("The entries of " + name + " are not all of one type");
            }
            shapes = List.of(key.shape(), value.shape());
            entries.put(new Bytes(key.bytes()), value.bytes());
        }
        store(name, shapes, MapBody.of(entries).encode());
    }

    private void store(String name, List<Shape> shapes, byte[] body) {
        SavedEntity.Field before = fields.get(name);
        DeclaredMember.Kind kind = shapes.size() == 1 ? DeclaredMember.Kind.VARIABLE : DeclaredMember.Kind.MAP;
        // If the code does not declare it, no client is shown what it was not shown before.
        Audience audience = before == null ? Audience.WORKERS : before.member().audience();
        fields.put(
                name,
                new SavedEntity.Field(
                        new DeclaredMember(kind, name, List.of(), shapes, true, audience, List.of()),
                        before == null ? Viewers.WORKERS : before.viewers(),
                        body));
    }

    private Encoded encode(Object value, @Nullable ValueType<Object> expected) {
        ValueType<Object> type = expected != null && expected.raw().isInstance(value) && !(value instanceof List<?>)
                ? expected
                : typeOf(value, expected);
        return new Encoded(type.shape(), type.encode(value));
    }

    /** A list is of its declared type if its elements are, since only that knows their type arguments. */
    private ValueType<Object> typeOf(Object value, @Nullable ValueType<Object> expected) {
        if (expected != null && value instanceof List<?> && expected.raw() == List.class) {
            try {
                expected.encode(value);
                return expected;
            } catch (ClassCastException | IllegalArgumentException e) {
                return types.of(typeOf(value));
            }
        }
        return types.of(typeOf(value));
    }

    private static TypeRef typeOf(Object value) {
        if (value instanceof List<?> list) {
            return new TypeRef(List.class, List.of(list.isEmpty() ? TypeRef.of(Integer.class) : typeOf(list.get(0))));
        }
        return TypeRef.of(value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass());
    }

    private Encoded without(Encoded record, String component) {
        Shape rest = record.shape()
                .with(partsOf(record).stream()
                        .filter(part -> !part.name().equals(component))
                        .toList());
        return new Encoded(rest, translate(record, rest));
    }

    private byte[] translate(Encoded value, Shape to) {
        return Translation.whole(value.shape(), to, declaredShapes).apply(value.bytes());
    }

    private static List<Shape.Part> partsOf(Encoded record) {
        if (record.shape().kind() != Shape.Kind.RECORD
                || record.shape().toString().contains("^")) {
            throw new IllegalArgumentException(
                    "A path cannot lead into a " + record.shape() + ": get and set the whole value");
        }
        return record.shape().parts();
    }

    private static Encoded valueOf(SavedEntity.Field field) {
        List<Shape> shapes = field.member().shapes();
        if (field.member().isQuantised()) {
            throw new IllegalArgumentException(
                    field.member().name() + " is quantised, so it can only be renamed or removed");
        }
        if (shapes.size() == 1) {
            return new Encoded(shapes.get(0), field.body());
        }
        List<MapBody.Change> entries = MapBody.decode(field.body()).changes();
        ByteWriter out = new ByteWriter();
        out.writeVarLong(entries.size());
        for (MapBody.Change entry : entries) {
            out.writeRaw(entry.key().array());
            out.writeRaw(requireNonNull(entry.value()));
        }
        Shape entry = Shape.record(
                "Entry",
                List.of(
                        new Shape.Part("key", List.of(), false, shapes.get(0)),
                        new Shape.Part("value", List.of(), false, shapes.get(1))));
        return new Encoded(shapes.contains(Shape.UNKNOWN) ? Shape.UNKNOWN : Shape.listOf(entry), out.toByteArray());
    }

    private boolean has(String path) {
        return isSaved(path) ? path.equals(top(path)) || find(path).isPresent() : settings.has(path);
    }

    private void noteWritten(String path) {
        written.removeIf(inner -> FieldPath.isWithin(inner, path));
        written.add(path);
    }

    private static void addPaths(String path, Shape shape, Set<String> paths) {
        paths.add(path);
        for (Shape.Part part : shape.kind() == Shape.Kind.RECORD ? shape.parts() : List.<Shape.Part>of()) {
            addPaths(path + "." + part.name(), part.shape(), paths);
            part.formerly().forEach(former -> addPaths(path + "." + former, part.shape(), paths));
        }
    }

    private boolean isSaved(String path) {
        return fields.containsKey(top(path));
    }

    private static String top(String path) {
        return path.split("\\.", 2)[0];
    }
}
