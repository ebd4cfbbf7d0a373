package dev.replicheck.runtime.internal.wire;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.wire.SessionMessage.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;

/** Reads what a {@link WireWriter} wrote, or throws {@link MalformedDataException}. */
public final class WireReader {
    private WireReader() {}

    public static EntityId id(ByteReader in) {
        return new EntityId(in.readLong());
    }

    public static UUID uuid(ByteReader in) {
        return new UUID(in.readLong(), in.readLong());
    }

    public static Address address(ByteReader in) {
        return new Address(in.readString(), in.readInt());
    }

    public static Caller caller(ByteReader in) {
        return new Caller(in.readString(), in.readBoolean(), in.readLong());
    }

    public static EntityVersion version(ByteReader in) {
        return new EntityVersion(in.readInt(), in.readInt(), in.readLong());
    }

    public static Viewers viewers(ByteReader in) {
        return new Viewers(constant(in, Viewers.Scope.values()), list(in, ByteReader::readString));
    }

    public static Session session(ByteReader in) {
        return new Session(in.readString(), in.readLong(), in.readLong(), in.readInt());
    }

    public static SchemaEntry schemaEntry(ByteReader in) {
        return new SchemaEntry(in.readString(), in.readInt(), in.readInt());
    }

    /** Reads an enum's constant by its name. */
    public static <E extends Enum<E>> E constant(ByteReader in, E[] constants) {
        String name = in.readString();
        for (E constant : constants) {
            if (constant.name().equals(name)) {
                return constant;
            }
        }
        throw new MalformedDataException(constants[0].getDeclaringClass().getSimpleName() + " has no constant " + name);
    }

    public static <T> List<T> list(ByteReader in, Function<ByteReader, T> element) {
        int count = in.readCount();
        List<T> list = count == 0 ? List.of() : new ArrayList<>();
        for (int i = 0; i < count; i++) {
            list.add(element.apply(in));
        }
        return list;
    }
}
