package dev.replicheck.testkit.internal.invariant;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A key with two values, where null means absent: before and after, or found and expected. */
public record Change(
        StateKey key, @Nullable Object from, @Nullable Object to) {
    private static final int MOST_KEYS_SHOWN = 8;

    /** Whether two values are the same. Byte arrays are compared by content. */
    public static boolean same(@Nullable Object one, @Nullable Object other) {
        if (one == other) {
            return true;
        } else if (one instanceof byte[] bytes) {
            return other instanceof byte[] those && Arrays.equals(bytes, those);
        }
        return one != null && other != null && one.equals(other);
    }

    /** The keys that count and in which two states differ, each as a change from what was found to what was expected. */
    public static List<Change> between(StateTable found, StateTable expected, Predicate<Change> counts) {
        List<Change> differences = new ArrayList<>();
        int shared = 0;
        for (StateTable.Cell cell : expected.cells) {
            if (cell != null && cell.value != null) {
                Object value = found.get(cell.key);
                shared += value == null ? 0 : 1;
                if (!same(value, cell.value) && !cell.key.field.alike(value, cell.value)) {
                    differences.add(new Change(cell.key, value, cell.value));
                }
            }
        }
        for (int i = 0; shared < found.size && i < found.cells.length; i++) {
            StateTable.Cell cell = found.cells[i];
            if (cell != null && cell.value != null && expected.get(cell.key) == null) {
                differences.add(new Change(cell.key, cell.value, null));
            }
        }
        if (!differences.isEmpty()) {
            differences.removeIf(counts.negate());
        }
        return differences;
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
        return key.field;
    }

    /** Whether the two values are further apart than a throttle explains. */
    public boolean matters() {
        return !field().isNearEnough(from, to);
    }
}
