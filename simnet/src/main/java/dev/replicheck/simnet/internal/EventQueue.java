package dev.replicheck.simnet.internal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;

/**
 * A binary heap ordered by time and then by ticket, with its keys in primitive arrays.
 *
 * <p>Cancelled entries stay until they surface or the arrays fill up. Taking an event leaves a hole at the root: most
 * events schedule another, which then costs one pass down the heap in place of one down and one up.
 */
final class EventQueue {
    private long[] times = new long[128];
    private long[] tickets = new long[128];
    private Event[] events = new Event[128];
    private int size;
    private boolean rootTaken;

    void add(Event event) {
        if (rootTaken) {
            rootTaken = false;
            sink(0, event.time, event.ticket, event);
            return;
        }
        if (size == events.length) {
            makeRoom();
        }
        rise(size++, 0, event.time, event.ticket, event);
    }

    /** The time of the first live event, or {@link Long#MAX_VALUE} if there is none. */
    long nextTime() {
        closeHole();
        while (size > 0 && events[0].ticket != tickets[0]) {
            removeRoot();
        }
        return size == 0 ? Long.MAX_VALUE : times[0];
    }

    /** Takes the event that {@link #nextTime()} has just found. */
    Event take() {
        rootTaken = true;
        return events[0];
    }

    /** The live events that match, in the order in which they would fire. */
    List<Event> matching(Predicate<Event> filter) {
        closeHole();
        List<Event> found = new ArrayList<>();
        for (int i = 0; i < size; i++) {
            if (events[i].ticket == tickets[i] && filter.test(events[i])) {
                found.add(events[i]);
            }
        }
        found.sort(Comparator.<Event>comparingLong(it -> it.time).thenComparingLong(it -> it.ticket));
        return found;
    }

    private void closeHole() {
        if (rootTaken) {
            rootTaken = false;
            removeRoot();
        }
    }

    private void removeRoot() {
        if (--size > 0) {
            sink(0, times[size], tickets[size], events[size]);
        }
    }

    /** Moves the hole down to a leaf without comparing against the new entry, which most often belongs near there. */
    private void sink(int from, long time, long ticket, Event event) {
        long[] times = this.times;
        long[] tickets = this.tickets;
        int hole = from;
        for (int child = 2 * hole + 1; child < size; child = 2 * hole + 1) {
            if (child + 1 < size) {
                long lead = times[child + 1] - times[child];
                if (lead == 0) {
                    lead = tickets[child + 1] - tickets[child];
                }
                // The sign bit picks the child; a branch here would be mispredicted half of the time.
                child += (int) (lead >>> 63);
            }
            put(hole, times[child], tickets[child], events[child]);
            hole = child;
        }
        rise(hole, from, time, ticket, event);
    }

    private void rise(int from, int top, long time, long ticket, Event event) {
        int hole = from;
        while (hole > top) {
            int parent = (hole - 1) >>> 1;
            if (times[parent] < time || (times[parent] == time && tickets[parent] < ticket)) {
                break;
            }
            put(hole, times[parent], tickets[parent], events[parent]);
            hole = parent;
        }
        put(hole, time, ticket, event);
    }

    private void put(int index, long time, long ticket, Event event) {
        times[index] = time;
        tickets[index] = ticket;
        events[index] = event;
    }

    private void makeRoom() {
        int live = 0;
        for (int i = 0; i < size; i++) {
            if (events[i].ticket == tickets[i]) {
                rise(live++, 0, times[i], tickets[i], events[i]);
            }
        }
        size = live;
        if (live > events.length / 2) {
            times = Arrays.copyOf(times, 2 * times.length);
            tickets = Arrays.copyOf(tickets, times.length);
            events = Arrays.copyOf(events, times.length);
        }
    }
}
