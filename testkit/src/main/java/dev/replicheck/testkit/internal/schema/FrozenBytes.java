package dev.replicheck.testkit.internal.schema;

import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.codec.TypeRef;
import dev.replicheck.runtime.internal.codec.ValueType;
import org.jspecify.annotations.Nullable;

/**
 * A value that is kept as its bytes, since it can change in place or has no exact equals. Only those of one type of one
 * build are equal; others are compared as {@link NamedValue}s.
 */
public final class FrozenBytes {
    final ValueType<Object> type;
    public final Bytes bytes;
    private final TypeRef javaType;

    FrozenBytes(ValueType<Object> type, TypeRef javaType, byte[] bytes) {
        this.type = type;
        this.javaType = javaType;
        this.bytes = new Bytes(bytes);
    }

    Object thaw() {
        return type.decode(bytes.array());
    }

    NamedValue named() {
        return NamedValue.of(thaw(), javaType);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof FrozenBytes that && type.codec() == that.type.codec() && bytes.equals(that.bytes);
    }

    @Override
    public int hashCode() {
        return bytes.hashCode();
    }

    @Override
    public String toString() {
        return type.describe(bytes.array());
    }
}
