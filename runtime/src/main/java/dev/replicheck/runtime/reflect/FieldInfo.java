package dev.replicheck.runtime.reflect;

import org.jspecify.annotations.Nullable;

/**
 * One editable value, as a tool shows it. A record appears as its members.
 *
 * @param path the setting's name, with a record's members after dots
 * @param type the value's class, boxed
 * @param value the current value; null where there is no default and none was given
 * @param description what the setting does, or an empty string
 * @param editable whether an edit is allowed
 * @param min the lowest valid number, or negative infinity
 * @param max the highest valid number, or positive infinity
 */
public record FieldInfo(
        String path,
        Class<?> type,
        @Nullable Object value,
        String description,
        boolean editable,
        double min,
        double max) {}
