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
        return (V) slots[indexOf(key) + 1];
    }

    void put(Object key, V value) {
        int index = indexOf(key);
        size += slots[index] == null ? 1 : 0;
        slots[index] = key;
        slots[index + 1] = value;
        if (4 * size > slots.length) {
            grow();
        }
    }

    private void grow() {
        @Nullable Object[] old = slots;
        slots = new Object[2 * old.length];
        for (int i = 0; i < old.length; i += 2) {
            Object key = old[i];
            if (key != null) {
                System.arraycopy(old, i, slots, indexOf(key), 2);
            }
        }
    }

    private int indexOf(Object key) {
        int index = (System.identityHashCode(key) << 1) & (slots.length - 1);
        while (slots[index] != null && slots[index] != key) {
            index = (index + 2) & (slots.length - 1);
        }
        return index;
    }
}
