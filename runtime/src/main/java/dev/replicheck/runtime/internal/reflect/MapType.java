package dev.replicheck.runtime.internal.reflect;

import dev.replicheck.runtime.internal.document.Value;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A map, written as a list of keys and values since its keys need not be text. An override replaces it whole. */
public record MapType(ValueType keys, ValueType values, Bounds length) implements ValueType {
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
