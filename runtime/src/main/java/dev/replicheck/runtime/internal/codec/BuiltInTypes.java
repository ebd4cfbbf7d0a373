package dev.replicheck.runtime.internal.codec;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.codec.Codec;
import dev.replicheck.runtime.entity.EntityId;
import java.lang.invoke.MethodType;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The types that need neither reflection nor registration. */
final class BuiltInTypes {
    private static final Map<Class<?>, ValueType<?>> TYPES = all();

    private BuiltInTypes() {}

    static @Nullable ValueType<?> find(Class<?> type) {
        return TYPES.get(MethodType.methodType(type).wrap().returnType());
    }

    private static Map<Class<?>, ValueType<?>> all() {
        return Stream.<ValueType<?>>of(
                        type(Boolean.class, (value, out) -> out.writeBoolean(value), ByteReader::readBoolean),
                        type(Byte.class, (value, out) -> out.writeByte(value), ByteReader::readByte),
                        type(Short.class, (value, out) -> out.writeShort(value), ByteReader::readShort),
                        type(Character.class, (value, out) -> out.writeShort(value), in -> (char) in.readShort()),
                        type(Integer.class, (value, out) -> out.writeInt(value), ByteReader::readInt),
                        type(Long.class, (value, out) -> out.writeLong(value), ByteReader::readLong),
                        type(Float.class, (value, out) -> out.writeFloat(value), ByteReader::readFloat),
                        type(Double.class, (value, out) -> out.writeDouble(value), ByteReader::readDouble),
                        type(String.class, (value, out) -> out.writeString(value), ByteReader::readString),
                        type(byte[].class, (value, out) -> out.writeBytes(value), ByteReader::readBytes),
                        type(UUID.class, BuiltInTypes::writeUuid, in -> new UUID(in.readLong(), in.readLong())),
                        type(EntityId.class, (id, out) -> out.writeLong(id.value()), in -> new EntityId(in.readLong())))
                .collect(Collectors.toUnmodifiableMap(ValueType::raw, type -> type));
    }

    private static void writeUuid(UUID value, ByteWriter out) {
        out.writeLong(value.getMostSignificantBits());
        out.writeLong(value.getLeastSignificantBits());
    }

    private static <T> ValueType<T> type(Class<T> raw, BiConsumer<T, ByteWriter> write, Function<ByteReader, T> read) {
        return new ValueType<>(raw, raw.getSimpleName(), Codec.of(write, read), raw.isArray(), false);
    }
}
