package dev.replicheck.testkit.internal.schema;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.internal.codec.ValueType;
import dev.replicheck.runtime.internal.probe.DeclaredField;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.testkit.internal.invariant.Change;
import dev.replicheck.testkit.internal.invariant.Copy;
import dev.replicheck.testkit.internal.invariant.StateKey;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** I5 for what a field tells game code besides its values: it must agree with what was written or applied there. */
public final class Getters {
    private static final int MAP_HEADER_BYTES = 6;
    private static final int MAP_ENTRY_BYTES = 5;

    /** A map's size in entries and in bytes, in all copies that were checked against one publication. */
    record Measure(@Nullable Object publication, int size, int bytes) {}

    private Getters() {}

    /** M4 and M15: what is wrong with a map's size in entries or bytes, or null. */
    public static @Nullable String flawOfMap(Copy copy, WatchedField field, NetworkMap<?, ?> map, boolean hasOneBuild) {
        Object publication = hasOneBuild ? copy.checkedAgainst(field) : null;
        Measure due = field.measure;
        if (due == null || publication == null || due.publication != publication) {
            int size = 0;
            int bytes = MAP_HEADER_BYTES;
            for (StateKey key : copy.contents.keys()) {
                if (key.field == field) {
                    size++;
                    bytes += MAP_ENTRY_BYTES + length(field.keys, key.entry) + length(field.values, copy.get(key));
                }
            }
            due = new Measure(publication, size, bytes);
            field.measure = publication == null ? field.measure : due;
        }
        if (map.size() != due.size || map.encodedBytes() != due.bytes) {
            return "gives its size as " + map.size() + " and its bytes as " + map.encodedBytes() + ", but they are "
                    + due.size + " and " + due.bytes;
        }
        return null;
    }

    /** M4: a map finds a key that was just written, by each way of asking, and not one that was just removed. */
    public static boolean finds(NetworkMap<?, ?> map, Object key, @Nullable Object value) {
        return map.containsKey(key) == (value != null)
                && map.entrySet().contains(Map.entry(key, value == null ? key : value)) == (value != null);
    }

    /** B5: a number, or each part of a vector, is held as the nearest step within the range. */
    public static boolean isRounded(DeclaredField.Rounding rounding, @Nullable Object held, @Nullable Object given) {
        if (held instanceof Vec3 one && given instanceof Vec3 other) {
            return isRounded(rounding, one.x(), other.x())
                    && isRounded(rounding, one.y(), other.y())
                    && isRounded(rounding, one.z(), other.z());
        }
        double clamped =
                Math.max(rounding.min(), Math.min(rounding.max(), ((Number) requireNonNull(given)).doubleValue()));
        double step = (rounding.max() - rounding.min()) / (Math.pow(2, rounding.bits()) - 1);
        double slack = Math.ulp((float) (Math.abs(rounding.min()) + Math.abs(rounding.max())));
        return Double.isNaN(clamped)
                || Math.abs(((Number) requireNonNull(held)).doubleValue() - clamped) <= step / 2 + slack;
    }

    /** V5: whether a variable gives this value for a tick, or with null none. */
    public static boolean recalls(WatchedField field, NetworkVariable<?> variable, long tick, @Nullable Object value) {
        return Change.same(field.freeze(variable.valueAt(tick).orElse(null)), value);
    }

    private static int length(@Nullable ValueType<Object> type, @Nullable Object frozen) {
        return (frozen instanceof FrozenBytes encoded
                        ? encoded.bytes.array()
                        : requireNonNull(type).encode(requireNonNull(frozen)))
                .length;
    }
}
