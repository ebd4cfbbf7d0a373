package dev.replicheck.testkit.internal.probe;

import dev.replicheck.runtime.internal.codec.Bytes;
import org.jspecify.annotations.Nullable;

/** The ledger's key for one entry of a map, or for a variable. */
record Slot(int field, Bytes key) {
    // Written out because it is hot, and a record's own is slow until the last tier of the JIT has compiled it.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Slot that && field == that.field && key.equals(that.key);
    }

    @Override
    public int hashCode() {
        return 31 * field + key.hashCode();
    }
}
