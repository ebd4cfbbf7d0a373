package dev.replicheck.simnet.internal.scheduler;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The waiting events, in the order in which they will fire.
 *
 * <p>The next few hundred lie in a sorted array with the earliest last. Most new events are packets, which arrive ahead
 * of nearly every timer, so a short search from that end finds their place and taking one moves nothing. A heap would
 * sift each through all of its levels. What the array has no room for waits in a tree, so that no step grows with the queue.
 */
final class EventQueue {
    private static final int CAPACITY = 512;
    private static final int STRIDE = 8;

    private final Event[] soon = new Event[CAPACITY];
    private int size;

    /** Each of these comes after all in the array. Null while there are none. */
    private @Nullable TreeSet<Event> later;

    void add(Event event) {
        event.isQueued = true;
        if (size == CAPACITY) {
            spill();
        }
        if (later != null && later.first().compareTo(event) < 0) {
            later.add(event);
        } else {
            int index = indexFor(event);
            System.arraycopy(soon, index, soon, index + 1, size++ - index);
            soon[index] = event;
        }
    }

    void remove(Event event) {
        event.isQueued = false;
        if (later != null && later.remove(event)) {
            later = later.isEmpty() ? null : later;
        } else {
            int index = indexFor(event);
            System.arraycopy(soon, index, soon, index - 1, size-- - index);
        }
    }

    /** Takes the first event, unless it comes after the deadline, or never. */
    @Nullable
    Event takeBy(long deadline) {
        if (size == 0 && !refill()) {
            return null;
        }
        Event first = soon[size - 1];
        if (first.time > deadline || first.time == Long.MAX_VALUE) {
            return null;
        }
        size--;
        first.isQueued = false;
        return first;
    }

    /** The events that match, earliest first. */
    List<Event> matching(Predicate<Event> filter) {
        List<Event> found = new ArrayList<>();
        for (int i = size - 1; i >= 0; i--) {
            if (filter.test(soon[i])) {
                found.add(soon[i]);
            }
        }
        if (later != null) {
            later.stream().filter(filter).forEach(found::add);
        }
        return found;
    }

    /** Where the events that come before this one begin. */
    private int indexFor(Event event) {
        Event[] events = soon;
        long time = event.time;
        int index = size;
        while (index >= STRIDE && events[index - STRIDE].time < time) {
            index -= STRIDE;
        }
        while (index > 0 && events[index - 1].time < time) {
            index--;
        }
        while (index > 0 && events[index - 1].time == time && events[index - 1].compareTo(event) < 0) {
            index--;
        }
        return index;
    }

    private void spill() {
        later = later == null ? new TreeSet<>() : later;
        size = CAPACITY / 2;
        for (int i = 0; i < size; i++) {
            later.add(soon[i]);
            soon[i] = soon[i + size];
        }
    }

    private boolean refill() {
        if (later != null) {
            size = Math.min(later.size(), CAPACITY / 2);
            for (int i = size - 1; i >= 0; i--) {
                soon[i] = later.pollFirst();
            }
            later = later.isEmpty() ? null : later;
        }
        return size > 0;
    }
}
