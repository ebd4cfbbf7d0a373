package dev.replicheck.testkit.internal.invariant;

import java.util.HexFormat;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One replicated field of an entity. A layer's subclass says how its keys and values read. */
public class StateField {
    /** An entry of a map, or with no entry the value of another field. */
    public record Key(StateField field, @Nullable Object entry) {
        // Written out because it is hot, and a record's own is slow until the last tier of the JIT has compiled it.
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Key that && field == that.field && Objects.equals(entry, that.entry);
        }

        @Override
        public int hashCode() {
            return entry == null ? field.hash : field.hash + entry.hashCode();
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

    public final Key whole = new Key(this, null);
    public final String name;
    public final boolean persisted;

    /** Whether a value can change in place. */
    public final boolean mutable;

    /** Whether it travels apart from the entity's versions, and so is compared singly. */
    public final boolean loose;

    private final int hash;

    protected StateField(String name, boolean persisted, boolean mutable, boolean loose) {
        this.name = name;
        this.persisted = persisted;
        this.mutable = mutable;
        this.loose = loose;
        hash = name.hashCode();
    }

    /** Whether a proxy at rest may hold one value where its authority holds another. */
    public boolean isNearEnough(@Nullable Object found, @Nullable Object expected) {
        return false;
    }

    /** Whether listeners hear of a change: one that was written there, or else one that arrived. */
    protected boolean raisesEvents(boolean written) {
        return true;
    }

    protected String entryText(Object entry) {
        return entry.toString();
    }

    protected String valueText(Object value) {
        return value instanceof byte[] bytes ? "0x" + HexFormat.of().formatHex(bytes) : value.toString();
    }
}
