package dev.replicheck.simnet.internal.program;

import dev.replicheck.simnet.internal.OutsideSimulation;
import org.jspecify.annotations.Nullable;

/** A map by identity for the hooks' own use. The JDK's would call the hooks. It only grows. */
@OutsideSimulation("the real hashes only find entries, whose order is never seen")
final class IdentityTable<V> {
    /** Each key is followed by its value. */
    private @Nullable Object[] slots = new Object[64];

    private int size;

    @SuppressWarnings("unchecked")
    @Nullable
    V get(Object key) {
        return (V) slots[indexOf(key, slots) + 1];
    }

    void put(Object key, V value) {
        int index = indexOf(key, slots);
        size += slots[index] == null ? 1 : 0;
        slots[index] = key;
        slots[index + 1] = value;
        if (4 * size > slots.length) {
            grow();
        }
    }

    private void grow() {
        @Nullable Object[] larger = new Object[2 * slots.length];
        for (int i = 0; i < slots.length; i += 2) {
            Object key = slots[i];
            if (key != null) {
                int index = indexOf(key, larger);
                larger[index] = key;
                larger[index + 1] = slots[i + 1];
            }
        }
        slots = larger;
    }

    private static int indexOf(Object key, @Nullable Object[] table) {
        int index = (System.identityHashCode(key) << 1) & (table.length - 1);
        while (table[index] != null && table[index] != key) {
            index = (index + 2) & (table.length - 1);
        }
        return index;
    }
}
