package dev.replicheck.testkit.internal.ledger;

import java.util.HexFormat;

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
}
