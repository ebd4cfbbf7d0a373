package dev.replicheck.testkit.internal.invariant;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An entry of a map, or with no entry the value of another field. */
public final class StateKey {
    public final StateField field;
    public final @Nullable Object entry;

    /** The same in every build. Its low bits are mixed, since they alone choose a place in a {@link StateTable}. */
    final int hash;

    public StateKey(StateField field, @Nullable Object entry) {
        this.field = field;
        this.entry = entry;
        int spread = 0x9E3779B9 * (field.hash + (entry == null ? 0 : field.hashOf(entry)));
        hash = spread ^ (spread >>> 16);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof StateKey that
                && (field == that.field
                        ? Objects.equals(entry, that.entry)
                        : field.equals(that.field) && field.isSameEntry(entry, that.entry));
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        return entry == null ? field.name : field.entryText(entry);
    }

    /** A value of this key as people read it, where null is "absent". */
    public String text(@Nullable Object value) {
        return value == null ? "absent" : field.valueText(value);
    }
}
