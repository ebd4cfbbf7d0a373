package dev.replicheck.testkit.internal.invariant;

import java.util.HexFormat;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One replicated field of an entity, as one build of its program declares it. A layer's subclass says how its keys and
 * values read. It equals the same field in other builds, whatever its name and type there.
 */
public class StateField {
    public final StateKey whole;
    public final String name;
    public final boolean persisted;

    /** Whether a value can change in place. */
    public final boolean mutable;

    /** Whether it travels apart from the entity's versions, and so is compared singly. */
    public final boolean loose;

    /** Whether listeners hear of a change that was written there, and of one that arrived. */
    protected boolean tellsOfWrites = true;

    protected boolean tellsOfArrivals = true;

    final int hash;
    private final Object identity;

    /** The field is the same as all that have this {@code identity}, which must have this name too. */
    protected StateField(Object identity, String name, boolean persisted, boolean mutable, boolean loose) {
        this.identity = identity;
        this.name = name;
        this.persisted = persisted;
        this.mutable = mutable;
        this.loose = loose;
        hash = name.hashCode();
        whole = new StateKey(this, null);
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        return other instanceof StateField that && identity.equals(that.identity);
    }

    @Override
    public final int hashCode() {
        return hash;
    }

    /** Whether two keys or values agree in all that both of their builds know of. */
    public boolean alike(@Nullable Object one, @Nullable Object other) {
        return Change.same(one, other);
    }

    /** Whether two builds' keys are one. Neither has a part that the other lacks, or several would look the same. */
    protected boolean isSameEntry(@Nullable Object one, @Nullable Object other) {
        return Objects.equals(one, other);
    }

    /** A hash of a key that is the same in every build. */
    protected int hashOf(Object entry) {
        return entry.hashCode();
    }

    /** A hash of a value that is the same in every run, which that of an enum is not. */
    protected int stableHashOf(@Nullable Object value) {
        return value instanceof Number
                ? value.hashCode()
                : String.valueOf(value).hashCode();
    }

    /** Whether this build's types can express another build's key and value at all. */
    protected boolean canHold(@Nullable Object entry, Object value) {
        return true;
    }

    /** What game code reads in place of a value that it cannot hold. */
    protected @Nullable Object fallback() {
        return null;
    }

    /** What an entity has after this build wrote a value over another build's: the parts unknown here stay. */
    protected Object overwrite(Object earlier, Object written) {
        return written;
    }

    /** Whether a proxy at rest may hold one value where its authority holds another. */
    public boolean isNearEnough(@Nullable Object found, @Nullable Object expected) {
        return false;
    }

    /** A key's entry or a value as game code has it. */
    public @Nullable Object thaw(@Nullable Object kept) {
        return kept;
    }

    protected String entryText(Object entry) {
        return entry.toString();
    }

    protected String valueText(Object value) {
        return value instanceof byte[] bytes ? "0x" + HexFormat.of().formatHex(bytes) : value.toString();
    }
}
