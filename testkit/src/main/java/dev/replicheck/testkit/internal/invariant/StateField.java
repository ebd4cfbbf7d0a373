package dev.replicheck.testkit.internal.invariant;

import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** One replicated field of an entity. A layer's subclass says how its keys and values read. */
public class StateField {
    public final StateKey whole = new StateKey(this, null);
    public final String name;
    public final boolean persisted;

    /** Whether a value can change in place. */
    public final boolean mutable;

    /** Whether it travels apart from the entity's versions, and so is compared singly. */
    public final boolean loose;

    final int hash;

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

    /** The object that game code would use as this key. */
    public @Nullable Object entryOf(StateKey key) {
        return key.entry();
    }

    /** A value as game code has it. */
    protected Object thaw(Object value) {
        return value;
    }

    protected String entryText(Object entry) {
        return entry.toString();
    }

    protected String valueText(Object value) {
        return value instanceof byte[] bytes ? "0x" + HexFormat.of().formatHex(bytes) : value.toString();
    }
}
