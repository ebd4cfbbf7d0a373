package dev.replicheck.runtime.internal.record;

import static dev.replicheck.runtime.internal.codec.Parts.put;
import static dev.replicheck.runtime.internal.codec.Parts.readId;
import static dev.replicheck.runtime.internal.codec.Parts.readList;
import static dev.replicheck.runtime.internal.codec.Parts.readUuid;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.wire.Address;
import dev.replicheck.runtime.internal.wire.DirectoryMessage;
import dev.replicheck.runtime.internal.wire.SessionMessage.Session;
import java.util.List;
import java.util.UUID;

/**
 * The directory as it is stored: each row is a format version and a record, under a key that starts with its kind.
 *
 * <p>The keys are {@code entity/ID}, {@code lease/INCARNATION}, {@code session/PLAYER}, {@code assignment/PLAYER},
 * {@code kick/NUMBER} and {@code counter/NAME}. The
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
     * @param restoring whether that worker has yet to confirm that it restored the entity. Without {@code restorable}
     *     it marks a saved entity that the worker has relinquished
     */
    public record EntityRow(EntityId id, int line, int epoch, int worker, boolean restorable, boolean restoring)
            implements Row {
        @Override
        public String key() {
            return "entity/" + id.value();
        }

        public EntityRow shelved() {
            return new EntityRow(id, line, epoch, worker, false, true);
        }

        public boolean outlivesItsWorker() {
            return restorable || restoring;
        }

        public boolean isOffTheNetwork() {
            return worker == DirectoryMessage.GONE || (restoring && !restorable);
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

    /**
     * A session that a kick ended.
     *
     * @param boots the client processes that had it
     */
    public record KickRow(long number, String player, long session, List<Long> boots, String reason) implements Row {
        @Override
        public String key() {
            return "kick/" + number;
        }
    }

    /**
     * What was spawned for a player's session.
     *
     * @param round counts how often that has been lost
     * @param avatar its first entity in this round, or the id 0 while there is none
     */
    public record AssignmentRow(String player, int round, EntityId avatar) implements Row {
        @Override
        public String key() {
            return "assignment/" + player;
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
        ByteWriter out = new ByteWriter();
        out.writeByte(FORMAT_VERSION);
        if (row instanceof EntityRow it) {
            put(out, it.id, it.line, it.epoch, it.worker, it.restorable, it.restoring);
        } else if (row instanceof CounterRow it) {
            put(out, it.name, it.value);
        } else if (row instanceof SessionRow it) {
            put(out, it.session, it.token, it.boot, it.attempt);
        } else if (row instanceof LeaseRow it) {
            put(out, it.incarnation, it.name, it.address, it.boot);
        } else if (row instanceof AssignmentRow it) {
            put(out, it.player, it.round, it.avatar);
        } else if (row instanceof KickRow it) {
            put(out, it.number, it.player, it.session, it.boots, it.reason);
        }
        return out.toByteArray();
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
                new EntityRow(readId(in), in.readInt(), in.readInt(), in.readInt(), in.readBoolean(), in.readBoolean());
            case "counter/" -> new CounterRow(in.readString(), in.readLong());
            case "session/" -> new SessionRow(Session.read(in), readUuid(in), in.readLong(), in.readLong());
            case "lease/" -> new LeaseRow(in.readInt(), in.readString(), Address.read(in), in.readLong());
            case "assignment/" -> new AssignmentRow(in.readString(), in.readInt(), readId(in));
            case "kick/" ->
                new KickRow(
                        in.readLong(),
                        in.readString(),
                        in.readLong(),
                        readList(in, ByteReader::readLong),
                        in.readString());
            default -> throw new MalformedDataException("The directory has a row of an unknown kind: " + key);
        };
        in.requireEnd();
        return row;
    }
}
