package dev.replicheck.runtime.internal.state;

import dev.replicheck.runtime.internal.codec.Bytes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Entries by identity, in one array with linear probing. A change finds its copy cold, so each object on the way to an
 * entry is a cache miss, and a {@code LinkedHashMap} has twice as many.
 */
final class EntryTable<K, V> {
    private static final int FIRST_CAPACITY = 4;

    private @Nullable Entry<K, V>[] places = newPlaces(FIRST_CAPACITY);
    private int size;
    private long lastOrder;

    @Nullable
    Entry<K, V> get(Object identity) {
        return places[placeOf(identity)];
    }

    /** Returns the entry that it replaced, whose place in the order it takes. */
    @Nullable
    Entry<K, V> put(Entry<K, V> entry) {
        int place = placeOf(entry.identity());
        Entry<K, V> previous = places[place];
        places[place] = entry;
        entry.order = previous == null ? ++lastOrder : previous.order;
        if (previous == null && ++size > places.length / 2) {
            grow();
        }
        return previous;
    }

    /** Removes an entry that is in the table. */
    void remove(Entry<K, V> entry) {
        int mask = places.length - 1;
        int hole = placeOf(entry.identity());
        // Those that probed past the hole move up, so that no search ends early at it.
        for (int place = (hole + 1) & mask; ; place = (place + 1) & mask) {
            Entry<K, V> next = places[place];
            if (next == null) {
                break;
            }
            if (((place - Bytes.hashOf(next.fingerprint())) & mask) >= ((place - hole) & mask)) {
                places[hole] = next;
                hole = place;
            }
        }
        places[hole] = null;
        size--;
    }

    int size() {
        return size;
    }

    /** Returns a new list, in the order in which the keys came. */
    List<Entry<K, V>> inOrder() {
        List<Entry<K, V>> all = new ArrayList<>(size);
        for (Entry<K, V> entry : places) {
            if (entry != null) {
                all.add(entry);
            }
        }
        all.sort(Comparator.comparingLong(entry -> entry.order));
        return all;
    }

    /** Returns where the identity is, or else the free place where it would go. */
    private int placeOf(Object identity) {
        long fingerprint = Entry.fingerprintOf(identity);
        int mask = places.length - 1;
        for (int place = Bytes.hashOf(fingerprint) & mask; ; place = (place + 1) & mask) {
            Entry<K, V> entry = places[place];
            if (entry == null || entry.isFor(identity, fingerprint)) {
                return place;
            }
        }
    }

    private void grow() {
        @Nullable Entry<K, V>[] old = places;
        places = newPlaces(4 * old.length);
        for (Entry<K, V> entry : old) {
            if (entry != null) {
                places[placeOf(entry.identity())] = entry;
            }
        }
    }

    @SuppressWarnings("unchecked") // Only this table's own entries are put in it.
    private static <K, V> @Nullable Entry<K, V>[] newPlaces(int capacity) {
        return (Entry<K, V>[]) new Entry<?, ?>[capacity];
    }
}
