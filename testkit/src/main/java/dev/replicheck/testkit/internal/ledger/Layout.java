package dev.replicheck.testkit.internal.ledger;

import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** What an entity's keys mean to the layer that reports them. The defaults suit a plain map. */
public interface Layout {
    /** A key as people read it. */
    default String keyText(Object key) {
        return key.toString();
    }

    /** A value as people read it. */
    default String valueText(Object key, Object value) {
        return value instanceof byte[] bytes ? "0x" + HexFormat.of().formatHex(bytes) : value.toString();
    }

    /** Whether a key is saved and restored. */
    default boolean isPersisted(Object key) {
        return true;
    }

    /** Whether a key travels apart from the entity's versions, and so is compared singly. */
    default boolean isLoose(Object key) {
        return false;
    }

    /** One key that stands for all those that are shown to the same copies as this one. */
    default Object fieldOf(Object key) {
        return "";
    }

    /** Whether a proxy at rest may hold one value of a key where its authority holds another. */
    default boolean isNearEnough(Object key, @Nullable Object found, @Nullable Object expected) {
        return false;
    }

    /** Whether listeners hear of a change to a key: one that was written there, or else one that arrived. */
    default boolean raisesEvents(Object key, boolean written) {
        return true;
    }

    /** Whether the value of a key can change in place. */
    default boolean isMutable(Object key) {
        return false;
    }
}
