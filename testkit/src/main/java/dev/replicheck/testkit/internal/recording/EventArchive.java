package dev.replicheck.testkit.internal.recording;

import dev.replicheck.simnet.internal.trace.TraceEvent;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The earlier events of a long run, thinned out so that the rare ones survive.
 *
 * <p>Events are filed by topic. When the archive is full, the busiest topics lose their older half, again and again,
 * down to one event each; only then do whole topics go, the longest silent first. So an entity that moves at every tick
 * does not push out the one write to its inventory, nor the messages that carried that: they are other topics.
 */
final class EventArchive {
    /** What an event is about, such as the applies of one set of an entity's keys on one host. */
    record Topic(
            String kind,
            @Nullable String host,
            @Nullable String peer,
            @Nullable String entity,
            List<String> keys) {}

    private record Entry(long order, TraceEvent event, long bytes) {}

    private static final int MOST_STEPS_AND_FAULTS = 10_000;
    private static final int TOPIC_BYTES = 200;

    private final long mostBytes;
    private final Consumer<TraceEvent> onLeftOut;
    private final Map<Topic, Deque<Entry>> topics = new LinkedHashMap<>(16, 0.75f, true);
    private final Deque<Entry> stepsAndFaults = new ArrayDeque<>();
    private long added;
    private long bytes;
    private boolean lacksSteps;

    EventArchive(long mostBytes, Consumer<TraceEvent> onLeftOut) {
        this.mostBytes = mostBytes;
        this.onLeftOut = onLeftOut;
    }

    void add(TraceEvent event, Topic topic, long eventBytes) {
        topics.computeIfAbsent(topic, it -> new ArrayDeque<>(1)).add(new Entry(added++, event, eventBytes));
        bytes += eventBytes;
        if (size() > mostBytes) {
            thinTo(mostBytes * 3 / 4);
        }
    }

    /** These explain all the rest, so they do not compete with it. */
    void addStepOrFault(TraceEvent event) {
        stepsAndFaults.add(new Entry(added++, event, 0));
        if (stepsAndFaults.size() > MOST_STEPS_AND_FAULTS) {
            lacksSteps = true;
            keepLast(MOST_STEPS_AND_FAULTS, stepsAndFaults);
        }
    }

    boolean lacksSteps() {
        return lacksSteps;
    }

    /** In the order in which they happened. */
    List<TraceEvent> events() {
        return Stream.concat(stepsAndFaults.stream(), topics.values().stream().flatMap(Deque::stream))
                .sorted(Comparator.comparingLong(Entry::order))
                .map(Entry::event)
                .toList();
    }

    private long size() {
        return bytes + (long) TOPIC_BYTES * topics.size();
    }

    private void thinTo(long target) {
        int busiest = topics.values().stream().mapToInt(Deque::size).max().orElse(0);
        while (size() > target && busiest > 1) {
            busiest /= 2;
            for (Deque<Entry> entries : topics.values()) {
                keepLast(busiest, entries);
            }
        }
        for (Iterator<Deque<Entry>> longestSilent = topics.values().iterator(); size() > target; ) {
            keepLast(0, longestSilent.next());
            longestSilent.remove();
        }
    }

    private void keepLast(int count, Deque<Entry> entries) {
        while (entries.size() > count) {
            Entry oldest = entries.remove();
            bytes -= oldest.bytes();
            onLeftOut.accept(oldest.event());
        }
    }
}
