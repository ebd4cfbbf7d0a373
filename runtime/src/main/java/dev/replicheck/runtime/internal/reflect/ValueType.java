package dev.replicheck.runtime.internal.reflect;

import dev.replicheck.runtime.internal.document.Origin;
import dev.replicheck.runtime.internal.document.Value;
import dev.replicheck.runtime.reflect.InvalidDataException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A type that a setting can have, with the limits that its markup sets. */
public sealed interface ValueType permits NumberType, TextType, WordType, RefType, ListType, MapType, RecordType {
    /** Returns the boxed class of the values. */
    Class<?> javaType();

    /** Returns a new Java value, having checked every limit. */
    Object read(Value value, String path, Refs refs);

    /** Returns the tree of a Java value. A valid value has one tree; limits are left for {@link #read} to check. */
    Value write(@Nullable Object value, String path, Refs refs);

    /** Returns the bounds of the numbers inside. */
    default Bounds range() {
        return Bounds.ALL;
    }

    /** Describes the structure of the values, whatever their classes are called. */
    default String shape() {
        if (this instanceof ListType list) {
            return "[" + list.item().shape() + "]";
        }
        if (this instanceof MapType map) {
            return "[" + map.keys().shape() + "=" + map.values().shape() + "]";
        }
        if (this instanceof RecordType record) {
            return record.members().stream()
                    .map(member -> member.name() + ":" + member.type().shape())
                    .collect(Collectors.joining(",", "{", "}"));
        }
        return javaType().isEnum()
                ? Stream.of(javaType().getEnumConstants())
                        .map(constant -> ((Enum<?>) constant).name())
                        .collect(Collectors.joining("|"))
                : javaType().getSimpleName();
    }

    /** Returns the refusal of a Java value that is not of this type. */
    default InvalidDataException notA(@Nullable Object value, String path) {
        return Origin.NONE.refuse(
                path,
                value == null
                        ? "needs a value, and has no default"
                        : "expected " + javaType().getSimpleName() + " but found "
                                + value.getClass().getSimpleName());
    }
}
