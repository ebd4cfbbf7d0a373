package dev.replicheck.runtime.internal.record;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.wire.Address;
import dev.replicheck.runtime.internal.wire.DirectoryMessage;
import dev.replicheck.runtime.internal.wire.SessionMessage.Session;
import dev.replicheck.runtime.internal.wire.WireReader;
import dev.replicheck.runtime.internal.wire.WireWriter;
import java.util.UUID;

/**
 * The directory as it is stored: each row is a format version and a record, under a key that starts with its kind.
 *
 * <p>The keys are {@code entity/ID}, {@code lease/INCARNATION}, {@code session/PLAYER} and {@code counter/NAME}. The
 * version is a {@code u8}, and the record's components follow in order, encoded as values are.
 */
public final class DirectoryRows {
    private static final int FORMAT_VERSION = 1;

    private DirectoryRows() {}

    /** A row of any kind. */
    public sealed interface Row {
        String key();
    }

    /**
     * Who has an entity.
     *
     * @param worker an incarnation, {@link DirectoryMessage#UNASSIGNED}, or {@link DirectoryMessage#GONE} for a level's
     *     entity that was despawned
     * @param restoring whether that worker has yet to confirm that it restored the entity
     */
    public record EntityRow(EntityId id, int line, int epoch, int worker, boolean restorable, boolean restoring)
            implements Row {
        @Override
        public String key() {
            return "entity/" + id.value();
        }
    }

    /** A lease that has not been revoked. */
    public record LeaseRow(int incarnation, String name, Address address, long boot) implements Row {
        @Override
        public String key() {
            return "lease/" + incarnation;
        }
    }

    /** A session, with what proves and orders its connections. */
    public record SessionRow(Session session, UUID token, long boot, long attempt) implements Row {
        @Override
        public String key() {
            return "session/" + session.player();
        }
    }

    /** The highest number of its kind that has been given out. */
    public record CounterRow(String name, long value) implements Row {
        @Override
        public String key() {
            return "counter/" + name;
        }
    }

    public static byte[] encode(Row row) {
        ByteWriter bytes = new ByteWriter();
        WireWriter out = new WireWriter(bytes).tag(FORMAT_VERSION);
        if (row instanceof EntityRow entity) {
            out.put(entity.id).put(entity.line).put(entity.epoch).put(entity.worker);
            out.put(entity.restorable).put(entity.restoring);
        } else if (row instanceof LeaseRow lease) {
            out.put(lease.incarnation).put(lease.name).put(lease.address).put(lease.boot);
        } else if (row instanceof SessionRow session) {
            out.put(session.session).put(session.token).put(session.boot).put(session.attempt);
        } else if (row instanceof CounterRow counter) {
            out.put(counter.name).put(counter.value);
        }
        return bytes.toByteArray();
    }

    /** Reads a row whole, or throws {@link MalformedDataException}. */
    public static Row decode(String key, byte[] bytes) {
        ByteReader in = new ByteReader(bytes);
        int version = Byte.toUnsignedInt(in.readByte());
        if (version != FORMAT_VERSION) {
            throw new MalformedDataException("The directory's row " + key + " has format version " + version
                    + ", and this release reads " + FORMAT_VERSION);
        }
        Row row = switch (key.substring(0, key.indexOf('/') + 1)) {
            case "entity/" ->
                new EntityRow(
                        WireReader.id(in),
                        in.readInt(),
                        in.readInt(),
                        in.readInt(),
                        in.readBoolean(),
                        in.readBoolean());
            case "lease/" -> new LeaseRow(in.readInt(), in.readString(), WireReader.address(in), in.readLong());
            case "session/" ->
                new SessionRow(WireReader.session(in), WireReader.uuid(in), in.readLong(), in.readLong());
            case "counter/" -> new CounterRow(in.readString(), in.readLong());
            default -> throw new MalformedDataException("The directory has a row of an unknown kind: " + key);
        };
        in.requireEnd();
        return row;
    }
}
