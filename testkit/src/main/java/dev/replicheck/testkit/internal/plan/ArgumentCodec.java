package dev.replicheck.testkit.internal.plan;

import org.jspecify.annotations.Nullable;

/** Lets plans store values that are not scalars, enums, records or lists. */
public interface ArgumentCodec {
    /** The value's bytes, or null if this codec does not know its type. */
    byte @Nullable [] encode(Object value);

    /** The value again, or null if this codec does not know the type. */
    @Nullable
    Object decode(Class<?> type, byte[] bytes);
}
