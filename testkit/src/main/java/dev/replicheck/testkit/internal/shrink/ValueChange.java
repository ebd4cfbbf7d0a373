package dev.replicheck.testkit.internal.shrink;

import dev.replicheck.testkit.internal.plan.Argument;
import dev.replicheck.testkit.internal.plan.ListDraw;
import dev.replicheck.testkit.internal.plan.RangeDraw;
import dev.replicheck.testkit.internal.plan.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Where a simpler value differs from the one that it came from. A generator offers the simpler values of all parts in one
 * list, and this sorts them into a list for each part, in which a threshold can be sought.
 *
 * @param path the indexes that lead through records and lists to the smallest value that holds the whole difference
 * @param resizes whether that value is a list or text of another length
 * @param places which of that value's parts or characters differ, if its length stays
 */
record ValueChange(List<Integer> path, boolean resizes, List<Integer> places) {
    private static final ValueChange WHOLE = new ValueChange(List.of(), false, List.of());

    /** First what makes the value smaller, since that leaves less to do, and last what changes several parts at once. */
    static Map<ValueChange, List<Argument>> sort(Argument argument, List<Argument> simpler) {
        boolean whole = argument.origin() instanceof RangeDraw || argument.origin() instanceof ListDraw;
        Map<ValueChange, List<Argument>> parts = new LinkedHashMap<>();
        for (Argument other : simpler) {
            if (!other.equals(argument)) {
                parts.computeIfAbsent(whole ? WHOLE : between(argument.value(), other.value()), it -> new ArrayList<>())
                        .add(other);
            }
        }
        Map<ValueChange, List<Argument>> sorted = new LinkedHashMap<>();
        parts.entrySet().stream()
                .sorted(Comparator.comparingInt(
                        it -> it.getKey().resizes ? 0 : it.getKey().places.size() > 1 ? 2 : 1))
                .forEachOrdered(it -> sorted.put(it.getKey(), it.getValue()));
        return sorted;
    }

    private static ValueChange between(Value before, Value after) {
        List<Integer> path = new ArrayList<>();
        Value one = before;
        Value other = after;
        List<Integer> places = differing(one, other);
        while (places.size() == 1 && !one.parts().isEmpty()) {
            int index = places.get(0);
            path.add(index);
            one = one.parts().get(index);
            other = other.parts().get(index);
            places = differing(one, other);
        }
        return new ValueChange(path, pieces(one).size() != pieces(other).size(), places);
    }

    /** The part at the end of a path, or null if the value has no such part. */
    static @Nullable Value partAt(Value whole, List<Integer> path) {
        Value part = whole;
        for (int index : path) {
            if (index >= part.parts().size()) {
                return null;
            }
            part = part.parts().get(index);
        }
        return part;
    }

    boolean isWithin(List<Integer> outer) {
        return path.size() >= outer.size() && path.subList(0, outer.size()).equals(outer);
    }

    private static List<Integer> differing(Value one, Value other) {
        List<?> these = pieces(one);
        List<?> those = pieces(other);
        return IntStream.range(0, these.size() == those.size() ? these.size() : 0)
                .filter(index -> !these.get(index).equals(those.get(index)))
                .boxed()
                .toList();
    }

    private static List<?> pieces(Value value) {
        if (value instanceof Value.Scalar scalar && scalar.value() instanceof String text) {
            return text.chars().boxed().toList();
        }
        if (value instanceof Value.Bytes bytes) {
            return IntStream.range(0, bytes.hex().length() / 2)
                    .mapToObj(index -> bytes.hex().substring(2 * index, 2 * index + 2))
                    .toList();
        }
        return value.parts();
    }
}
