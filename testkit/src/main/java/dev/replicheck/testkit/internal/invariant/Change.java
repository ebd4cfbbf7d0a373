package dev.replicheck.testkit.internal.invariant;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A key with two values, where null means absent: before and after, or found and expected. */
public record Change(
        StateKey key, @Nullable Object from, @Nullable Object to) {
    private static final int MOST_KEYS_SHOWN = 8;

    /** Whether two values are the same. Byte arrays are compared by content. */
    public static boolean same(@Nullable Object one, @Nullable Object other) {
        if (one == other || one == null || other == null) {
            return one == other;
        }
        return (one instanceof byte[] bytes && other instanceof byte[] those)
                ? Arrays.equals(bytes, those)
                : one.equals(other);
    }

    /** The keys that count and in which two states differ, each as a change from what was found to what was expected. */
    public static List<Change> between(
            Map<StateKey, Object> found, Map<StateKey, Object> expected, Predicate<Change> counts) {
        List<Change> differences = new ArrayList<>(0);
        int shared = 0;
        for (Map.Entry<StateKey, Object> entry : expected.entrySet()) {
            Object value = found.get(entry.getKey());
            shared += value == null ? 0 : 1;
            if (!entry.getKey().field().alike(value, entry.getValue())) {
                differences.add(new Change(entry.getKey(), value, entry.getValue()));
            }
        }
        if (shared < found.size()) {
            found.forEach((key, value) -> {
                if (!expected.containsKey(key)) {
                    differences.add(new Change(key, value, null));
                }
            });
        }
        differences.removeIf(counts.negate());
        return differences;
    }

    /** Sets a key of a state, or with null removes it. */
    public static Change set(Map<StateKey, Object> state, StateKey key, @Nullable Object value) {
        return new Change(key, value == null ? state.remove(key) : state.put(key, value), value);
    }

    /** A line for each key, such as "slots[3] is 5 but should be 6", where the link is "should be". */
    static String lines(List<Change> differences, String indent, String link) {
        String text = differences.stream()
                .map(it -> "\n" + indent + it.key + " is " + it.key.text(it.from) + " but " + link + " "
                        + it.key.text(it.to))
                .sorted()
                .limit(MOST_KEYS_SHOWN)
                .collect(Collectors.joining());
        int more = differences.size() - MOST_KEYS_SHOWN;
        return more > 0 ? text + "\n" + indent + "and " + more + " more keys" : text;
    }

    public StateField field() {
        return key.field();
    }

    /** Whether the two values are further apart than a throttle explains. */
    public boolean matters() {
        return !field().isNearEnough(from, to);
    }
}
