package dev.replicheck.runtime.internal.codec;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.entity.EntityId;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * Writes and reads the components of the runtime's own messages and rows, each as {@link ValueTypes} encodes its type.
 * Callers list them, since reflection is slow to set up and stays slow for as long as most tests run.
 */
public final class Parts {
    /** A value that appends its own components. */
    public interface Writable {
        void write(ByteWriter out);
    }

    private record Each<T>(List<T> list, BiConsumer<ByteWriter, T> element) implements Writable {
        @Override
        public void write(ByteWriter out) {
            out.writeVarLong(list.size());
            for (int i = 0; i < list.size(); i++) {
                element.accept(out, list.get(i));
            }
        }
    }

    private Parts() {}

    /** Appends one byte that says what follows, and then the parts. */
    public static void putTagged(ByteWriter out, int tag, Object... parts) {
        out.writeByte(tag);
        put(out, parts);
    }

    public static void put(ByteWriter out, Object... parts) {
        for (Object part : parts) {
            if (part instanceof Long number) {
                out.writeLong(number);
            } else if (part instanceof String text) {
                out.writeString(text);
            } else if (part instanceof Integer number) {
                out.writeInt(number);
            } else if (part instanceof Boolean flag) {
                out.writeBoolean(flag);
            } else if (part instanceof byte[] bytes) {
                out.writeBytes(bytes);
            } else if (part instanceof EntityId id) {
                out.writeLong(id.value());
            } else if (part instanceof Writable value) {
                value.write(out);
            } else if (part instanceof List<?> list) {
                out.writeVarLong(list.size());
                put(out, list.toArray());
            } else if (part instanceof UUID uuid) {
                put(out, uuid.getMostSignificantBits(), uuid.getLeastSignificantBits());
            } else {
                out.writeString(((Enum<?>) part).name());
            }
        }
    }

    /** Returns the part for a list whose elements are not parts themselves, so that {@code element} appends each. */
    public static <T> Writable each(List<T> list, BiConsumer<ByteWriter, T> element) {
        return new Each<>(list, element);
    }

    public static EntityId readId(ByteReader in) {
        return new EntityId(in.readLong());
    }

    public static UUID readUuid(ByteReader in) {
        return new UUID(in.readLong(), in.readLong());
    }

    /** Reads the name of one of an enum's constants. */
    public static <E extends Enum<?>> E readConstant(ByteReader in, E[] constants) {
        String name = in.readString();
        for (E constant : constants) {
            if (constant.name().equals(name)) {
                return constant;
            }
        }
        throw new MalformedDataException(
                constants.getClass().getComponentType().getSimpleName() + " has no constant " + name);
    }

    public static <T> List<T> readList(ByteReader in, Function<ByteReader, T> element) {
        List<T> list = new ArrayList<>();
        for (int left = in.readCount(); left > 0; left--) {
            list.add(element.apply(in));
        }
        return list;
    }

    public static List<EntityId> readIds(ByteReader in) {
        return readList(in, Parts::readId);
    }

    public static List<String> readStrings(ByteReader in) {
        return readList(in, ByteReader::readString);
    }
}
