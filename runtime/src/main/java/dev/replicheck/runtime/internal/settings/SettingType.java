package dev.replicheck.runtime.internal.settings;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.entity.EntityRef;
import dev.replicheck.runtime.internal.document.ErrorText;
import dev.replicheck.runtime.internal.document.Origin;
import dev.replicheck.runtime.internal.document.Value;
import dev.replicheck.runtime.reflect.InvalidDataException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A type that a setting can have, with the limits that its markup sets. */
public interface SettingType {
    /** Returns the boxed class of the values. */
    Class<?> javaType();

    /** Returns a new Java value, having checked every limit. */
    Object read(Value value, String path, Refs refs);

    /** Returns the tree of a Java value. A valid value has one tree; limits are left for {@link #read} to check. */
    Value write(@Nullable Object value, String path, Refs refs);

    /** Returns the bounds of the numbers inside. */
    default Bounds range() {
        return Bounds.ALL;
    }

    /** Describes the structure of the values, whatever their classes are called. */
    default String shape() {
        return javaType().getSimpleName();
    }

    /** Returns the refusal of a Java value that is not of this type. */
    default InvalidDataException notA(@Nullable Object value, String path) {
        return Origin.NONE.refuse(
                path,
                value == null
                        ? "needs a value, and has no default"
                        : "expected " + javaType().getSimpleName() + " but found "
                                + value.getClass().getSimpleName());
    }

    /** A string of whole Unicode characters. */
    record TextType(Bounds length) implements SettingType {
        @Override
        public Class<?> javaType() {
            return String.class;
        }

        @Override
        public Object read(Value value, String path, Refs refs) {
            String text = value.text(path, "text");
            if (text.codePoints().anyMatch(point -> Character.getType(point) == Character.SURROGATE)) {
                throw value.origin().refuse(path, "holds half of a surrogate pair, which no file can store");
            }
            length.checkLength(text.codePointCount(0, text.length()), value.origin(), path);
            return text;
        }

        @Override
        public Value write(@Nullable Object value, String path, Refs refs) {
            if (value instanceof String text) {
                return Value.of(text);
            }
            throw notA(value, path);
        }
    }

    /** A boolean, an enum constant or a UUID. */
    record WordType(Class<?> javaType) implements SettingType {
        private static final Pattern UUID_FORM = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

        /** Returns every value of a boolean or an enum. */
        public List<Object> choices() {
            return javaType == Boolean.class ? List.of(false, true) : List.of((Object[]) javaType.getEnumConstants());
        }

        @Override
        public Object read(Value value, String path, Refs refs) {
            String text = value.text(path, "a " + javaType.getSimpleName()).strip();
            if (javaType == UUID.class) {
                if (!UUID_FORM.matcher(text).matches()) {
                    throw value.origin().refuse(path, "expected a UUID but found " + ErrorText.quote(text));
                }
                return UUID.fromString(text);
            }
            for (Object choice : choices()) {
                if (word(choice).equals(text)) {
                    return choice;
                }
            }
            List<String> words = choices().stream().map(WordType::word).toList();
            throw value.origin().refuse(path, ErrorText.unknown("value", text, words));
        }

        @Override
        public Value write(@Nullable Object value, String path, Refs refs) {
            if (value == null || !(javaType.isInstance(value) || value instanceof String)) {
                throw notA(value, path);
            }
            return value instanceof Boolean flag ? Value.of(flag) : Value.of(word(value));
        }

        @Override
        public String shape() {
            return javaType.isEnum()
                    ? choices().stream().map(WordType::word).collect(Collectors.joining("|"))
                    : javaType.getSimpleName();
        }

        private static String word(Object value) {
            return value instanceof Enum<?> constant ? constant.name() : value.toString();
        }
    }

    /** A reference to an entity that has a {@code target} component, or to none. */
    record RefType(Class<?> target) implements SettingType {
        @Override
        public Class<?> javaType() {
            return EntityRef.class;
        }

        @Override
        public Object read(Value value, String path, Refs refs) {
            if (value.isNothing()) {
                return EntityRef.none();
            }
            String text = value.text(path, "an entity's name");
            try {
                return new EntityRef<>(refs.resolve(text, target));
            } catch (IllegalArgumentException e) {
                throw value.origin().refuse(path, String.valueOf(e.getMessage()));
            }
        }

        @Override
        public Value write(@Nullable Object value, String path, Refs refs) {
            if (value instanceof EntityRef<?> ref) {
                return ref.isNone() ? Value.NULL : Value.of(refs.name(ref.id()));
            }
            if (value instanceof String text) {
                return Value.of(text);
            }
            throw notA(value, path);
        }
    }

    /** A list. An override replaces it whole. */
    record ListType(SettingType item, Bounds length) implements SettingType {
        @Override
        public Class<?> javaType() {
            return List.class;
        }

        @Override
        public String shape() {
            return "[" + item.shape() + "]";
        }

        @Override
        public Bounds range() {
            return item.range();
        }

        @Override
        public Object read(Value value, String path, Refs refs) {
            List<Value> items = value.items(path);
            length.checkLength(items.size(), value.origin(), path);
            List<Object> list = new ArrayList<>();
            for (Value each : items) {
                list.add(item.read(each, path + "[" + list.size() + "]", refs));
            }
            return list;
        }

        @Override
        public Value write(@Nullable Object value, String path, Refs refs) {
            if (!(value instanceof List<?> list)) {
                throw notA(value, path);
            }
            List<Value> items = new ArrayList<>();
            for (Object each : list) {
                items.add(item.write(each, path + "[" + items.size() + "]", refs));
            }
            return Value.list(items);
        }
    }

    /** A map, written as a list of keys and values since its keys need not be text. An override replaces it whole. */
    record MapType(SettingType keys, SettingType values, Bounds length) implements SettingType {
        private static final List<String> PARTS = List.of("key", "value");

        /** Returns one item of a map's tree. */
        public static Value entry(Value key, Value value) {
            Map<String, Value> parts = new LinkedHashMap<>();
            parts.put("key", key);
            parts.put("value", value);
            return Value.object(parts);
        }

        @Override
        public Class<?> javaType() {
            return Map.class;
        }

        @Override
        public String shape() {
            return "[" + keys.shape() + "=" + values.shape() + "]";
        }

        @Override
        public Bounds range() {
            return values.range();
        }

        @Override
        public Object read(Value value, String path, Refs refs) {
            List<Value> items = value.items(path);
            length.checkLength(items.size(), value.origin(), path);
            Map<Object, Object> map = new LinkedHashMap<>();
            for (Value item : items) {
                String at = path + "[" + map.size() + "]";
                Map<String, Value> parts = item.members(at, PARTS);
                Value keyPart = parts.get("key");
                Value valuePart = parts.get("value");
                if (keyPart == null || valuePart == null) {
                    throw item.origin().refuse(at, "needs both 'key' and 'value'");
                }
                Object key = keys.read(keyPart, at + ".key", refs);
                if (map.containsKey(key)) {
                    throw item.origin().refuse(at, "the key " + keyPart + " appears twice");
                }
                map.put(key, values.read(valuePart, at + ".value", refs));
            }
            return map;
        }

        @Override
        public Value write(@Nullable Object value, String path, Refs refs) {
            if (!(value instanceof Map<?, ?> map)) {
                throw notA(value, path);
            }
            // Sorted, because many maps iterate differently from one run to the next.
            Map<String, Value> sorted =
                    new TreeMap<>(Comparator.comparingInt(String::length).thenComparing(String::compareTo));
            map.forEach((key, held) -> {
                Value keyPart = keys.write(key, path + ".key", refs);
                sorted.put(keyPart.toString(), entry(keyPart, values.write(held, path + "[" + keyPart + "]", refs)));
            });
            return Value.list(List.copyOf(sorted.values()));
        }
    }

    /** A record. Outside lists and maps its members are set, and overridden, one by one. */
    record RecordType(Class<?> javaType, List<SettingMember> members, Constructor<?> constructor)
            implements SettingType {
        List<String> names() {
            return members.stream().map(SettingMember::name).toList();
        }

        @Override
        public Object read(Value value, String path, Refs refs) {
            Map<String, Value> given = value.members(path, names());
            List<Object> arguments = new ArrayList<>();
            for (SettingMember member : members) {
                Value part = given.get(member.name());
                if (part == null && !(member.type() instanceof RefType)) {
                    throw value.origin().refuse(path, "needs '" + member.name() + "'");
                }
                arguments.add(member.read(part == null ? Value.NULL : part, path + "." + member.name(), refs));
            }
            return create(arguments, value.origin(), path);
        }

        @Override
        public Value write(@Nullable Object value, String path, Refs refs) {
            if (value == null || !javaType.isInstance(value)) {
                throw notA(value, path);
            }
            Map<String, Value> parts = new LinkedHashMap<>();
            for (SettingMember member : members) {
                parts.put(member.name(), member.type().write(member.get(value), path + "." + member.name(), refs));
            }
            return Value.object(parts);
        }

        @Override
        public String shape() {
            return members.stream()
                    .map(member -> member.name() + ":" + member.type().shape())
                    .collect(Collectors.joining(",", "{", "}"));
        }

        /** Calls the record's constructor, whose exceptions count as validation. */
        Object create(List<Object> arguments, Origin origin, String path) {
            try {
                return constructor.newInstance(arguments.toArray());
            } catch (InvocationTargetException e) {
                Throwable cause = requireNonNull(e.getCause());
                throw origin.refuse(path, Objects.toString(cause.getMessage(), cause.toString()), cause);
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException("Cannot create " + javaType.getName(), e);
            }
        }
    }
}
