package dev.replicheck.runtime.internal.settings;

import dev.replicheck.runtime.internal.document.Origin;
import dev.replicheck.runtime.internal.document.Value;
import dev.replicheck.runtime.internal.settings.SettingType.MapType;
import dev.replicheck.runtime.reflect.SavedFields;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A component's entry in a file, while converters work on it. */
public final class SavedComponent implements SavedFields {
    private final String owner;
    private final Origin origin;
    private final int version;
    private final List<String> prevented;
    private final List<String> forced;
    private Value fields;

    public SavedComponent(Value entry, String owner) {
        Map<String, Value> members = entry.members(owner);
        Value stated = members.remove(ComponentSchema.VERSION);
        this.owner = owner;
        this.origin = entry.origin();
        this.version = stated == null ? 1 : readVersion(stated, owner + "." + ComponentSchema.VERSION);
        this.prevented = words(members.remove(ComponentSchema.PREVENT), owner + "." + ComponentSchema.PREVENT);
        this.forced = words(members.remove(ComponentSchema.FORCE), owner + "." + ComponentSchema.FORCE);
        this.fields = Value.object(members).at(origin);
    }

    public static int readVersion(Value value, String path) {
        return (Integer)
                new NumberType(Integer.class, new Bounds(1, Double.POSITIVE_INFINITY)).read(value, path, Refs.BY_ID);
    }

    /** Reads a list of names. */
    public static List<String> words(@Nullable Value list, String path) {
        List<String> words = new ArrayList<>();
        if (list != null) {
            list.items(path).forEach(item -> words.add(item.text(path, "a name").strip()));
        }
        return words;
    }

    /** Returns {@code tree} with {@code value} at a dotted path, or with nothing there if it is null. */
    static Value with(Value tree, String path, @Nullable Value value, String owner) {
        Map<String, Value> members = tree.members(owner);
        String[] steps = path.split("\\.", 2);
        Value inner = members.getOrDefault(steps[0], Value.object(Map.of()));
        Value changed = steps.length == 1 ? value : with(inner, steps[1], value, owner + "." + steps[0]);
        if (changed == null || (steps.length > 1 && changed.members(owner).isEmpty())) {
            members.remove(steps[0]);
        } else {
            members.put(steps[0], changed);
        }
        return Value.object(members).at(tree.origin());
    }

    public Map<String, Value> settings() {
        return fields.members(owner);
    }

    public List<String> prevented() {
        return prevented;
    }

    public List<String> forced() {
        return forced;
    }

    public int version() {
        return version;
    }

    /** Brings the settings up to the schema's version. */
    public void upgrade(ComponentSchema schema) {
        schema.upgrade(this, version, origin, owner);
    }

    public boolean has(String path) {
        return find(path).isPresent();
    }

    @Override
    public <T> Optional<T> get(String path, Class<T> type) {
        return find(path).map(value -> read(value, owner + "." + path, type));
    }

    @Override
    public <T> Optional<List<T>> getList(String path, Class<T> itemType) {
        String fullPath = owner + "." + path;
        return find(path)
                .map(list -> list.items(fullPath).stream()
                        .map(item -> read(item, fullPath, itemType))
                        .toList());
    }

    @Override
    public void set(String path, Object value) {
        fields = with(fields, path, tree(value, owner + "." + path), owner);
    }

    @Override
    public void rename(String from, String to) {
        find(from).ifPresent(value -> fields = with(with(fields, from, null, owner), to, value, owner));
        for (List<String> marks : List.of(prevented, forced)) {
            marks.replaceAll(mark -> FieldPath.isWithin(mark, from) ? to + mark.substring(from.length()) : mark);
        }
    }

    @Override
    public void remove(String path) {
        fields = with(fields, path, null, owner);
        prevented.removeIf(mark -> FieldPath.isWithin(mark, path));
        forced.removeIf(mark -> FieldPath.isWithin(mark, path));
    }

    private Optional<Value> find(String path) {
        Optional<Value> value = Optional.of(fields);
        for (String step : path.split("\\.", -1)) {
            value = value.map(outer -> outer.members(owner + "." + path).get(step));
        }
        return value;
    }

    @SuppressWarnings("unchecked") // Class.cast would refuse int.class.
    private static <T> T read(Value value, String path, Class<T> type) {
        return (T) Markup.typeOf(type).read(value, path, Refs.BY_ID);
    }

    private static Value tree(Object value, String path) {
        if (value instanceof List<?> list) {
            return Value.list(list.stream().map(item -> tree(item, path)).toList());
        }
        if (value instanceof Map<?, ?> map) {
            return Value.list(map.entrySet().stream()
                    .map(entry -> MapType.entry(tree(entry.getKey(), path), tree(entry.getValue(), path)))
                    .toList());
        }
        Class<?> type = value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass();
        return Markup.typeOf(type).write(value, path, Refs.BY_ID);
    }
}
