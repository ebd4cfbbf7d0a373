package dev.replicheck.runtime.internal.probe;

import dev.replicheck.runtime.internal.codec.ValueType;
import java.lang.reflect.Field;
import org.jspecify.annotations.Nullable;

/**
 * A replicated field as game code declared it.
 *
 * @param id its number on the wire
 * @param name such as {@code Inventory.slots}
 * @param declaration has the field's annotations
 * @param object the map, variable or data set itself
 * @param keys null unless it is a map
 * @param initial the encoded value that a variable was constructed with
 * @param threshold 0 unless it is throttled
 * @param limitBytes the most that its whole state can take
 */
public record DeclaredField(
        int id,
        String name,
        Field declaration,
        Object object,
        @Nullable ValueType<Object> keys,
        ValueType<Object> values,
        byte[] initial,
        boolean unreliable,
        @Nullable Rounding rounding,
        double threshold,
        int limitBytes) {
    /** What a data set is quantised to. */
    public record Rounding(double min, double max, int bits) {}
}
