package dev.replicheck.testkit.internal.invariant;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An entry of a map, or with no entry the value of another field. */
public record StateKey(StateField field, @Nullable Object entry) {
    // Written out because it is hot, and a record's own is slow until the last tier of the JIT has compiled it.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof StateKey that
                && (field == that.field
                        ? Objects.equals(entry, that.entry)
                        : field.equals(that.field) && field.isSameEntry(entry, that.entry));
    }

    @Override
    public int hashCode() {
        return entry == null ? field.hash : field.hash + field.hashOf(entry);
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
