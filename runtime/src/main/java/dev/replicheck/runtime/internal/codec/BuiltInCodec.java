package dev.replicheck.runtime.internal.codec;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.codec.Codec;
import dev.replicheck.runtime.entity.EntityId;
import java.lang.invoke.MethodType;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The types that need neither reflection nor registration. They share one class, which a cold JVM loads once. */
enum BuiltInCodec implements Codec<Object> {
    BOOLEAN(Boolean.class),
    BYTE(Byte.class),
    SHORT(Short.class),
    CHARACTER(Character.class),
    INTEGER(Integer.class),
    LONG(Long.class),
    FLOAT(Float.class),
    DOUBLE(Double.class),
    STRING(String.class),
    BYTES(byte[].class),
    UNIQUE_ID(UUID.class),
    ENTITY_ID(EntityId.class);

    private final Class<?> raw;

    BuiltInCodec(Class<?> raw) {
        this.raw = raw;
    }

    static @Nullable ValueType<Object> find(Class<?> type) {
        Class<?> boxed = MethodType.methodType(type).wrap().returnType();
        for (BuiltInCodec codec : values()) {
            if (codec.raw == boxed) {
                return new ValueType<>(boxed, boxed.getSimpleName(), codec, boxed.isArray(), false);
            }
        }
        return null;
    }

    @Override
    public void write(Object value, ByteWriter out) {
        switch (this) {
            case BOOLEAN -> out.writeBoolean((Boolean) value);
            case BYTE -> out.writeByte((Byte) value);
            case SHORT -> out.writeShort((Short) value);
            case CHARACTER -> out.writeShort((Character) value);
            case INTEGER -> out.writeInt((Integer) value);
            case LONG -> out.writeLong((Long) value);
            case FLOAT -> out.writeFloat((Float) value);
            case DOUBLE -> out.writeDouble((Double) value);
            case STRING -> out.writeString((String) value);
            case BYTES -> out.writeBytes((byte[]) value);
            case UNIQUE_ID -> {
                out.writeLong(((UUID) value).getMostSignificantBits());
                out.writeLong(((UUID) value).getLeastSignificantBits());
            }
            case ENTITY_ID -> out.writeLong(((EntityId) value).value());
        }
    }

    @Override
    public Object read(ByteReader in) {
        return switch (this) {
            case BOOLEAN -> in.readBoolean();
            case BYTE -> in.readByte();
            case SHORT -> in.readShort();
            case CHARACTER -> (char) in.readShort();
            case INTEGER -> in.readInt();
            case LONG -> in.readLong();
            case FLOAT -> in.readFloat();
            case DOUBLE -> in.readDouble();
            case STRING -> in.readString();
            case BYTES -> in.readBytes();
            case UNIQUE_ID -> new UUID(in.readLong(), in.readLong());
            case ENTITY_ID -> new EntityId(in.readLong());
        };
    }
}
