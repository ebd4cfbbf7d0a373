package dev.replicheck.testkit.internal.ledger;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A key with two values, where null means absent: before and after, or found and expected. */
public record Change(
        Object key, @Nullable Object from, @Nullable Object to) {
    /** Whether two values are the same. Byte arrays are compared by content. */
    public static boolean same(@Nullable Object one, @Nullable Object other) {
        return Objects.deepEquals(one, other);
    }
}
