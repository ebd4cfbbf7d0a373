package dev.replicheck.testkit.cluster;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.assertj.core.api.AbstractAssert;
import org.assertj.core.api.Assertions;
import org.assertj.core.api.ListAssert;

/**
 * Assertions on recorded events.
 *
 * @param <E> the type of events
 */
public final class RecordingAssert<E> extends AbstractAssert<RecordingAssert<E>, Recording<E>> {
    /** AssertJ's {@code assertThat(recording)} calls this. */
    public RecordingAssert(Recording<E> actual) {
        super(actual, RecordingAssert.class);
    }

    /** Goes on with the list of one node's events. */
    public ListAssert<E> on(GameNode node) {
        return Assertions.assertThat(actual.on(node)).as("events on %s", node.name());
    }

    /** Verifies that every node that has held a copy raised exactly these events, in this order. */
    @SafeVarargs
    public final RecordingAssert<E> hasOnEveryCopy(E... events) {
        List<E> expected = new ArrayList<>();
        for (E event : events) {
            expected.add(event);
        }
        if (actual.nodes().isEmpty()) {
            throw failure("Expected %s on every copy, but no node has held one", expected);
        }
        String others = actual.nodes().stream()
                .filter(node -> !actual.on(node).equals(expected))
                .map(node -> "\n  " + node.name() + " raised " + actual.on(node))
                .collect(Collectors.joining());
        if (!others.isEmpty()) {
            throw failure("Expected %s on every copy, but%s", expected, others);
        }
        return this;
    }

    /** Verifies that no copy raised an event. */
    public RecordingAssert<E> isEmpty() {
        return hasOnEveryCopy();
    }
}
