package dev.replicheck.testkit.internal.invariant;

import static dev.replicheck.testkit.check.Invariant.PUBLISHED_STATES;

import dev.replicheck.testkit.internal.ledger.Change;
import dev.replicheck.testkit.internal.ledger.Copy;
import dev.replicheck.testkit.internal.ledger.Subject;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** I1 for keys that travel apart from versions: a proxy may skip values, but takes none that is old or made up. */
final class LooseValues {
    private static final int KEPT = 64;

    /** The last values of one key in a ring, and for each proxy the number of the one that it holds. */
    private static final class History {
        final @Nullable Object[] values = new Object[KEPT];
        final Map<Copy, Long> held = new HashMap<>();
        long count;

        boolean holdsOnce(@Nullable Object value) {
            return Arrays.stream(values).filter(it -> Change.same(it, value)).count() == 1;
        }
    }

    private final Subject subject;
    private final Map<Object, History> histories = new HashMap<>();

    LooseValues(Subject subject) {
        this.subject = subject;
    }

    void written(Object key, @Nullable Object value) {
        if (subject.layout().isLoose(key)) {
            History history = histories.computeIfAbsent(key, unused -> new History());
            history.values[(int) (history.count++ % KEPT)] = value;
        }
    }

    void check(Copy copy, Change change) {
        History history = histories.computeIfAbsent(change.key(), unused -> new History());
        long held = history.held.getOrDefault(copy, 0L);
        long oldestKept = history.count - KEPT;
        for (long number = Math.max(held, oldestKept); number < history.count; number++) {
            if (Change.same(history.values[(int) (number % KEPT)], change.to())) {
                // A value that recurs may stand for an occurrence that is forgotten, and then proves no position.
                history.held.put(copy, held >= oldestKept || history.holdsOnce(change.to()) ? number : held);
                return;
            }
        }
        if (held >= oldestKept) {
            String problem = copy.node() + " took " + subject.text(change.key(), change.to()) + " for "
                    + subject.layout().keyText(change.key()) + " in " + subject.name()
                    + ", which no authority wrote after " + subject.text(change.key(), change.from());
            subject.report(PUBLISHED_STATES, copy.node(), List.of(change), problem);
        }
    }

    void forget(Copy copy) {
        histories.values().forEach(history -> history.held.remove(copy));
    }
}
