package dev.replicheck.runtime.internal.codec;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.codec.Codec;
import dev.replicheck.runtime.entity.EntityId;
import java.lang.invoke.MethodType;
import java.util.List;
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

    @SuppressWarnings("ImmutableEnumChecker") // A shape only caches its text.
    private final Shape shape;

    BuiltInCodec(Class<?> raw) {
        this.raw = raw;
        shape = new Shape(Shape.Kind.BUILT_IN, raw.isArray() ? "Bytes" : raw.getSimpleName(), List.of(), this);
    }

    static @Nullable Shape shapeNamed(String name) {
        for (BuiltInCodec codec : values()) {
            if (codec.shape.name().equals(name)) {
                return codec.shape;
            }
        }
        return null;
    }

    /** Returns 0, false or the empty value. */
    Object zero() {
        return this == STRING ? "" : read(new ByteReader(new byte[2 * Long.BYTES]));
    }

    static @Nullable ValueType<Object> find(Class<?> type) {
        Class<?> boxed = MethodType.methodType(type).wrap().returnType();
        for (BuiltInCodec codec : values()) {
            if (codec.raw == boxed) {
                return new ValueType<>(boxed, codec.shape, codec, boxed.isArray(), false);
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
