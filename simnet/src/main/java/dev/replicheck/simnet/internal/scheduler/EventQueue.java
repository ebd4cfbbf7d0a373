package dev.replicheck.simnet.internal.scheduler;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;

/**
 * A binary heap ordered by time and then by ticket. It moves only times and slot numbers: each event stays with its
 * ticket in one slot of a table, so sifting pays for no type checks or garbage collector barriers.
 *
 * <p>Cancelled entries stay until they surface or the arrays fill up. Taking an event leaves a hole at the root: most
 * events schedule another, which then costs one pass down the heap in place of one down and one up.
 */
final class EventQueue {
    private long[] times = {};

    /** Each entry's slot. Past the heap's end come the free slots. */
    private int[] slots = {};

    private Event[] events = {};
    private long[] tickets = {};
    private int size;
    private boolean rootTaken;

    void add(Event event) {
        if (!rootTaken && size == events.length) {
            makeRoom();
        }
        int slot = slots[rootTaken ? 0 : size];
        events[slot] = event;
        tickets[slot] = event.ticket;
        if (rootTaken) {
            rootTaken = false;
            sink(event.time, slot);
        } else {
            rise(size++, event.time, slot);
        }
    }

    /** The time of the first live event, or {@link Long#MAX_VALUE} if there is none. */
    long nextTime() {
        closeHole();
        while (size > 0 && !isLive(0)) {
            removeRoot();
        }
        return size == 0 ? Long.MAX_VALUE : times[0];
    }

    /** Takes the event that {@link #nextTime()} has just found. */
    Event take() {
        rootTaken = true;
        return events[slots[0]];
    }

    /** The live events that match, in the order in which they would fire. */
    List<Event> matching(Predicate<Event> filter) {
        closeHole();
        List<Event> found = new ArrayList<>();
        for (int i = 0; i < size; i++) {
            if (isLive(i) && filter.test(events[slots[i]])) {
                found.add(events[slots[i]]);
            }
        }
        found.sort(Comparator.<Event>comparingLong(it -> it.time).thenComparingLong(it -> it.ticket));
        return found;
    }

    private boolean isLive(int index) {
        return events[slots[index]].ticket == tickets[slots[index]];
    }

    private void closeHole() {
        if (rootTaken) {
            rootTaken = false;
            removeRoot();
        }
    }

    private void removeRoot() {
        int freed = slots[0];
        if (--size > 0) {
            sink(times[size], slots[size]);
        }
        slots[size] = freed;
    }

    /** Moves the root's hole down to a leaf without comparing against the new entry, which most often belongs there. */
    private void sink(long time, int slot) {
        int hole = 0;
        for (int child = 1; child < size; child = 2 * hole + 1) {
            if (child + 1 < size) {
                long lead = times[child + 1] - times[child];
                if (lead == 0) {
                    lead = tickets[slots[child + 1]] - tickets[slots[child]];
                }
                // The sign bit picks the child; a branch here would be mispredicted half of the time.
                child += (int) (lead >>> 63);
            }
            put(hole, times[child], slots[child]);
            hole = child;
        }
        rise(hole, time, slot);
    }

    private void rise(int from, long time, int slot) {
        int hole = from;
        while (hole > 0) {
            int parent = (hole - 1) >>> 1;
            if (times[parent] < time || (times[parent] == time && tickets[slots[parent]] < tickets[slot])) {
                break;
            }
            put(hole, times[parent], slots[parent]);
            hole = parent;
        }
        put(hole, time, slot);
    }

    private void put(int index, long time, int slot) {
        times[index] = time;

        slots[index] = slot;
    }

    /** Drops the cancelled entries, and grows unless that freed half of the room. */
    private void makeRoom() {
        int live = 0;
        for (int i = 0; i < size; i++) {
            if (isLive(i)) {
                int slot = slots[i];
                slots[i] = slots[live];
                rise(live++, times[i], slot);
            }
        }
        size = live;
        int capacity = events.length;
        if (live >= capacity / 2) {
            events = Arrays.copyOf(events, Math.max(128, 2 * capacity));
            times = Arrays.copyOf(times, events.length);
            tickets = Arrays.copyOf(tickets, events.length);
            slots = Arrays.copyOf(slots, events.length);
            for (int i = capacity; i < slots.length; i++) {
                slots[i] = i;
            }
        }
    }
}
