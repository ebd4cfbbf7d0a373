package dev.replicheck.runtime.internal.codec;

import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.codec.Codec;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.codec.NetworkSerializable;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.runtime.reflect.SavedAs;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Works out the codec of any type that can be replicated. It is used while a game is defined, by one thread.
 *
 * <p>Numbers are little-endian at their Java width, and every NaN has the same bytes. A boolean is one byte, 0 or 1. A
 * varint has 7 bits in each byte, lowest first, with the top bit set if more follow. A string is a {@code u16} of its
 * UTF-8 length plus one, then the UTF-8, and an enum is its name. A {@code byte[]} or list is a varint count and then the
 * elements, of which one with no bytes is written as a 0. A UUID is its high and then its low {@code long}, an entity's id
 * or reference is a {@code long}, and a record is its components in order, without names.
 */
public final class ValueTypes {
    public static final Codec<Vec3> VEC3 = new Codec<>() {
        @Override
        public void write(Vec3 value, ByteWriter out) {
            out.writeFloat(value.x());
            out.writeFloat(value.y());
            out.writeFloat(value.z());
        }

        @Override
        public Vec3 read(ByteReader in) {
            return new Vec3(in.readFloat(), in.readFloat(), in.readFloat());
        }
    };

    private static final Shape VEC3_SHAPE = Shape.parse("Vec3(x: Float, y: Float, z: Float)");

    private final Map<Class<?>, ValueType<?>> registered = new HashMap<>();
    // The records whose codecs are being made, outermost first.
    private final List<OpenRecord> openRecords = new ArrayList<>();

    private record OpenRecord(TypeRef type, RecordCodec codec) {}

    public <T> void register(Class<T> type, Codec<T> codec) {
        if (BuiltInCodec.find(type) != null || registered.containsKey(type)) {
            throw new IllegalArgumentException(type.getSimpleName() + " already has a codec");
        }
        registered.put(type, new ValueType<>(type, Shape.custom(savedName(type), codec), codec, !type.isEnum(), true));
    }

    /** Returns the type's codec, or throws {@link IllegalArgumentException} naming the part that has none. */
    @SuppressWarnings("unchecked") // The caller holds only values of the type that it asked for.
    public ValueType<Object> of(TypeRef type) {
        return (ValueType<Object>) find(type);
    }

    private ValueType<?> find(TypeRef type) {
        Class<?> raw = type.raw();
        ValueType<?> known = registered.getOrDefault(raw, BuiltInCodec.find(raw));
        if (known != null) {
            return known;
        }
        if (NetworkSerializable.class.isAssignableFrom(raw)) {
            return serializable(raw);
        }
        if (raw.isEnum()) {
            return enumeration(raw);
        }
        if (raw == Vec3.class) {
            // The bytes and the shape of its record. Every move encodes one, so it is spared the reflection.
            return new ValueType<>(raw, VEC3_SHAPE, VEC3, false, false);
        }
        if (raw.isRecord()) {
            return record(type);
        }
        if (raw == List.class && type.arguments().size() == 1) {
            ValueType<Object> element = of(type.arguments().get(0));
            return new ValueType<>(
                    raw, Shape.listOf(element.shape()), new ListCodec(element.codec()), true, element.custom());
        }
        throw new IllegalArgumentException(
                type + " has no codec. Make it a record or NetworkSerializable, or register a codec for it");
    }

    private ValueType<Object> record(TypeRef type) {
        for (int i = 0; i < openRecords.size(); i++) {
            OpenRecord open = openRecords.get(i);
            if (open.type().raw() == type.raw() && open.type().equals(type)) {
                return new ValueType<>(
                        type.raw(), Shape.enclosing(openRecords.size() - 1 - i), open.codec(), true, false);
            }
        }
        if (openRecords.size() == ByteReader.MAX_DEPTH) {
            throw new IllegalArgumentException(
                    type.raw().getSimpleName() + " is nested more than " + ByteReader.MAX_DEPTH + " levels deep");
        }
        RecordComponent[] components = type.raw().getRecordComponents();
        RecordCodec codec = new RecordCodec(type.raw(), components);
        List<Shape.Part> parts = new ArrayList<>();
        boolean mutable = false;
        boolean custom = false;
        openRecords.add(new OpenRecord(type, codec));
        try {
            for (int i = 0; i < components.length; i++) {
                ValueType<Object> part = of(type.resolve(components[i].getGenericType()));
                codec.complete(i, part.codec());
                parts.add(part(type.raw(), components[i].getName(), part.shape()));
                mutable |= part.mutable();
                custom |= part.custom();
            }
        } finally {
            openRecords.remove(openRecords.size() - 1);
        }
        return new ValueType<>(type.raw(), Shape.record(type.raw().getSimpleName(), parts), codec, mutable, custom);
    }

    // By name, so that stored records survive a new order of constants.
    private static ValueType<Object> enumeration(Class<?> raw) {
        Map<String, Object> constants = new HashMap<>();
        List<Shape.Part> names = new ArrayList<>();
        for (Object constant : raw.getEnumConstants()) {
            names.add(part(raw, ((Enum<?>) constant).name(), Shape.UNKNOWN));
            constants.put(((Enum<?>) constant).name(), constant);
        }
        Codec<Object> codec = Codec.of((value, out) -> out.writeString(((Enum<?>) value).name()), in -> {
            String name = in.readString();
            Object constant = constants.get(name);
            if (constant == null) {
                throw new MalformedDataException(raw.getSimpleName() + " has no constant " + name);
            }
            return constant;
        });
        return new ValueType<>(raw, new Shape(Shape.Kind.ENUM, raw.getSimpleName(), names, null), codec, false, false);
    }

    private static ValueType<NetworkSerializable> serializable(Class<?> raw) {
        Supplier<? extends NetworkSerializable> blank =
                Constructors.withoutArguments(raw.asSubclass(NetworkSerializable.class));
        Codec<NetworkSerializable> codec = Codec.of(NetworkSerializable::write, in -> {
            NetworkSerializable value = blank.get();
            value.read(in);
            return value;
        });
        return new ValueType<>(raw, Shape.custom(savedName(raw), codec), codec, true, true);
    }

    /** Describes a record's component or an enum's constant. Either is a field, which holds its annotations. */
    private static Shape.Part part(Class<?> owner, String name, Shape shape) {
        Persist persist;
        try {
            persist = owner.getDeclaredField(name).getAnnotation(Persist.class);
        } catch (NoSuchFieldException e) {
            throw Constructors.unchecked(e);
        }
        List<String> formerly = persist == null ? List.of() : List.of(persist.formerly());
        formerly.forEach(former -> requireWord(former, owner.getSimpleName() + "." + name));
        return new Shape.Part(name, formerly, false, shape);
    }

    private static String savedName(Class<?> type) {
        SavedAs savedAs = type.getAnnotation(SavedAs.class);
        return savedAs == null ? type.getSimpleName() : requireWord(savedAs.value(), type.getSimpleName());
    }

    private static String requireWord(String name, String owner) {
        if (name.isEmpty() || !name.codePoints().allMatch(Character::isJavaIdentifierPart)) {
            throw new IllegalArgumentException(
                    owner + " cannot have been called '" + name + "', which is no Java name");
        }
        return name;
    }
}
