package dev.replicheck.runtime.internal.reflect;

import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.internal.Cores;
import dev.replicheck.runtime.internal.state.MapSlot;
import java.lang.reflect.Field;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where a setting's value lives in its owner: in a plain field, or in the replicated field that a field holds. */
@SuppressWarnings("unchecked") // Values are read as the type arguments that the field declares.
public record Slot(Field field) {
    static Slot of(Field field) {
        field.setAccessible(true);
        return new Slot(field);
    }

    /** Returns whether the value is replicated state, which reaches proxies by its own rules. */
    public boolean isReplicated() {
        return field.getType() == NetworkVariable.class || field.getType() == NetworkMap.class;
    }

    Type valueType() {
        return field.getType() == NetworkVariable.class && field.getGenericType() instanceof ParameterizedType generic
                ? generic.getActualTypeArguments()[0]
                : field.getGenericType();
    }

    @Nullable
    Object get(Object owner) {
        Object held = held(owner);
        return held instanceof NetworkVariable<?> variable ? variable.get() : held;
    }

    void set(Object owner, Object value) {
        Object held = held(owner);
        if (held instanceof NetworkVariable<?> variable) {
            ((NetworkVariable<Object>) variable).set(value);
        } else if (held instanceof NetworkMap<?, ?> map) {
            Map<?, ?> entries = (Map<?, ?>) value;
            ((MapSlot<Object, Object>) Cores.slot(map)).requireRoomFor(entries);
            List.copyOf(map.keySet()).stream()
                    .filter(key -> !entries.containsKey(key))
                    .forEach(map::remove);
            ((NetworkMap<Object, Object>) map).putAll(entries);
        } else {
            try {
                field.set(owner, value);
            } catch (IllegalAccessException e) {
                throw new IllegalStateException("Cannot write " + field, e);
            }
        }
    }

    private @Nullable Object held(Object owner) {
        try {
            return field.get(owner);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException("Cannot read " + field, e);
        }
    }
}
