package dev.replicheck.runtime.internal.reflect;

import java.lang.reflect.Field;
import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;

/** Where a setting's value lives in its owner. */
public record Slot(Field field) {
    static Slot of(Field field) {
        field.setAccessible(true);
        return new Slot(field);
    }

    /** Returns whether the value is the state of a replicated field, which reaches proxies by its own rules. */
    public boolean isReplicated() {
        return false;
    }

    Type valueType() {
        return field.getGenericType();
    }

    @Nullable
    Object get(Object owner) {
        try {
            return field.get(owner);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException("Cannot read " + field, e);
        }
    }

    public void set(Object owner, @Nullable Object value) {
        try {
            field.set(owner, value);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException("Cannot write " + field, e);
        }
    }
}
