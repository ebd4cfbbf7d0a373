package dev.replicheck.runtime.internal.reflect;

import dev.replicheck.runtime.internal.document.Value;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A list. An override replaces it whole. */
public record ListType(ValueType item, Bounds length) implements ValueType {
    @Override
    public Class<?> javaType() {
        return List.class;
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
