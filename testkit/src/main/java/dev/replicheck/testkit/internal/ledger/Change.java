package dev.replicheck.testkit.internal.ledger;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A key with two values, where null means absent: before and after, or found and expected. */
public record Change(
        Object key, @Nullable Object from, @Nullable Object to) {
    /** Whether two values are the same. Byte arrays are compared by content. */
    public static boolean same(@Nullable Object one, @Nullable Object other) {
        return Objects.deepEquals(one, other);
    }

    /** The keys that count and in which two states differ, each as a change from what was found to what was expected. */
    public static List<Change> between(Map<?, ?> found, Map<?, ?> expected, Predicate<Object> counts) {
        List<Change> differences = new ArrayList<>(0);
        int shared = 0;
        for (Map.Entry<?, ?> entry : expected.entrySet()) {
            Object value = found.get(entry.getKey());
            shared += value == null ? 0 : 1;
            if (!same(value, entry.getValue()) && counts.test(entry.getKey())) {
                differences.add(new Change(entry.getKey(), value, entry.getValue()));
            }
        }
        if (shared < found.size()) {
            found.forEach((key, value) -> {
                if (!expected.containsKey(key) && counts.test(key)) {
                    differences.add(new Change(key, value, null));
                }
            });
        }
        return differences;
    }

    /** Sets a key of a state, or with null removes it. */
    public static Change set(Map<Object, Object> state, Object key, @Nullable Object value) {
        return new Change(key, value == null ? state.remove(key) : state.put(key, value), value);
    }
}
