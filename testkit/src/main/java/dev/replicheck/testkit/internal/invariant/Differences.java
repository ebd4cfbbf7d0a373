package dev.replicheck.testkit.internal.invariant;

import dev.replicheck.testkit.internal.ledger.Change;
import dev.replicheck.testkit.internal.ledger.Contents;
import dev.replicheck.testkit.internal.ledger.Subject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Finds and words the keys in which two states differ. Each is a change from what was found to what was expected. */
final class Differences {
    private static final int MOST_KEYS = 8;

    private Differences() {}

    static List<Change> between(Map<?, ?> found, Map<?, ?> expected, Predicate<Object> counts) {
        if (found instanceof Contents one && expected instanceof Contents other && one.isPlainlyEqualTo(other)) {
            return List.of();
        }
        List<Change> differences = new ArrayList<>(0);
        expected.forEach((key, value) -> {
            if (!Change.same(found.get(key), value) && counts.test(key)) {
                differences.add(new Change(key, found.get(key), value));
            }
        });
        found.forEach((key, value) -> {
            if (!expected.containsKey(key) && counts.test(key)) {
                differences.add(new Change(key, value, null));
            }
        });
        return differences;
    }

    /** A line for each key, such as "slots[3] is 5 but should be 6", where the link is "should be". */
    static String lines(Subject subject, List<Change> differences, String indent, String link) {
        List<String> lines = differences.stream()
                .map(it -> subject.layout().keyText(it.key()) + " is " + subject.text(it.key(), it.from()) + " but "
                        + link + " " + subject.text(it.key(), it.to()))
                .distinct()
                .sorted()
                .toList();
        StringBuilder text = new StringBuilder();
        lines.stream()
                .limit(MOST_KEYS)
                .forEach(line -> text.append('\n').append(indent).append(line));
        if (lines.size() > MOST_KEYS) {
            text.append('\n')
                    .append(indent)
                    .append("and ")
                    .append(lines.size() - MOST_KEYS)
                    .append(" more keys");
        }
        return text.toString();
    }
}
