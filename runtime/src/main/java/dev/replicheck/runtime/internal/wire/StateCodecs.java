package dev.replicheck.runtime.internal.wire;

import static dev.replicheck.runtime.internal.codec.Parts.readList;
import static dev.replicheck.runtime.internal.codec.Parts.readStrings;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.codec.ValueTypes;
import dev.replicheck.runtime.internal.wire.StateMessage.Delta;
import dev.replicheck.runtime.internal.wire.StateMessage.Sample;
import dev.replicheck.runtime.internal.wire.StateMessage.Snapshot;
import dev.replicheck.runtime.math.Vec3;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of snapshots, deltas and samples. They are most of the traffic, so they are kept short:
 * a delta that moves an entity takes about 16 bytes on a client's line, beside the position.
 *
 * <p>Snapshots and deltas begin with a byte of flags, which says what follows the id, the version and the tick. Its high
 * three bits are how many publications back a delta's base is, or all set if the base is spelled out. A field is its id
 * times 8 plus its kind, and plus 4 if an audience follows; then its body, after the length. The fields come after
 * their count, unless there is just one.
 */
@SuppressWarnings("EnumOrdinal") // The enums say that their order is the wire's, and a sample checks it.
final class StateCodecs {
    private static final int HAS_LINE = 1;
    private static final int HAS_ADDRESS = 2;
    private static final int HAS_POSITION = 4;
    private static final int ONE_FIELD = 8;
    private static final int HAS_EVENTS = 16;
    private static final int GAP_SHIFT = 5;
    private static final int FAR = 7;

    private static final int HAS_OWNER = 1;
    private static final int HAS_SCOPE = 2;
    private static final int ANY_DISTANCE = 4;

    private static final int RESTRICTED = 4;
    private static final int FIELD_ID_SHIFT = 3;

    private static final int SERIAL_BITS = Long.numberOfTrailingZeros(EntityId.FIRST_DYNAMIC);

    private static final FieldKind[] KINDS = FieldKind.values();

    private StateCodecs() {}

    static void writeSnapshot(Snapshot snapshot, ByteWriter out) {
        Envelope envelope = snapshot.envelope();
        boolean addressed = envelope.owner() != null || !envelope.reach().equals(Reach.OPEN);
        writeEnvelope(envelope, flags(envelope, addressed, snapshot.fields(), snapshot.events()), out);
        out.writeBytes(snapshot.blueprint());
        writeFields(snapshot.fields(), out);
        out.writeVarLong(snapshot.lastEvent());
        writeEvents(snapshot.events(), out);
    }

    static Snapshot readSnapshot(ByteReader in) {
        int flags = in.readByte() & 0xFF;
        return new Snapshot(
                readEnvelope(flags, in),
                in.readBytes(),
                readFields(flags, in),
                in.readVarLong(),
                readEvents(flags, in));
    }

    static void writeDelta(Delta delta, ByteWriter out) {
        EntityVersion version = delta.envelope().version();
        EntityVersion base = delta.base();
        long gap = version.sequence() - base.sequence();
        boolean near = version.line() == base.line() && version.epoch() == base.epoch() && gap >= 0 && gap < FAR;
        int flags = flags(delta.envelope(), delta.readdressed(), delta.fields(), delta.events());
        writeEnvelope(delta.envelope(), flags | (near ? (int) gap : FAR) << GAP_SHIFT, out);
        if (!near) {
            out.writeVarLong(base.line());
            out.writeVarLong(base.epoch());
            out.writeVarLong(base.sequence());
        }
        writeFields(delta.fields(), out);
        writeEvents(delta.events(), out);
    }

    static Delta readDelta(ByteReader in) {
        int flags = in.readByte() & 0xFF;
        Envelope envelope = readEnvelope(flags, in);
        EntityVersion version = envelope.version();
        int gap = flags >> GAP_SHIFT;
        EntityVersion base = gap == FAR
                ? new EntityVersion(small(in.readVarLong()), small(in.readVarLong()), in.readVarLong())
                : new EntityVersion(version.line(), version.epoch(), version.sequence() - gap);
        return new Delta(envelope, base, (flags & HAS_ADDRESS) != 0, readFields(flags, in), readEvents(flags, in));
    }

    static void writeSample(Sample sample, ByteWriter out) {
        writeId(sample.id(), out);
        out.writeVarLong(sample.line());
        out.writeInt(sample.dialect());
        out.writeVarLong(sample.tick());
        writeField(sample.field(), out);
    }

    static Sample readSample(ByteReader in) {
        return new Sample(readId(in), small(in.readVarLong()), in.readInt(), in.readVarLong(), readField(in));
    }

    private static int flags(Envelope envelope, boolean addressed, List<FieldData> fields, List<RpcEvent> events) {
        return (envelope.version().line() != 1 ? HAS_LINE : 0)
                | (addressed ? HAS_ADDRESS : 0)
                | (envelope.position() != null ? HAS_POSITION : 0)
                | (fields.size() == 1 ? ONE_FIELD : 0)
                | (events.isEmpty() ? 0 : HAS_EVENTS);
    }

    private static void writeEnvelope(Envelope envelope, int flags, ByteWriter out) {
        EntityVersion version = envelope.version();
        out.writeByte(flags);
        writeId(envelope.id(), out);
        if ((flags & HAS_LINE) != 0) {
            out.writeVarLong(version.line());
        }
        out.writeVarLong(version.epoch());
        out.writeVarLong(version.sequence());
        out.writeVarLong(envelope.tick());
        Vec3 position = envelope.position();
        if (position != null) {
            ValueTypes.VEC3.write(position, out);
        }
        if ((flags & HAS_ADDRESS) != 0) {
            writeAddress(envelope.owner(), envelope.reach(), out);
        }
    }

    private static Envelope readEnvelope(int flags, ByteReader in) {
        EntityId id = readId(in);
        EntityVersion version = new EntityVersion(
                (flags & HAS_LINE) != 0 ? small(in.readVarLong()) : 1, small(in.readVarLong()), in.readVarLong());
        long tick = in.readVarLong();
        Vec3 position = (flags & HAS_POSITION) != 0 ? ValueTypes.VEC3.read(in) : null;
        if ((flags & HAS_ADDRESS) == 0) {
            return new Envelope(id, version, tick, null, position, Reach.OPEN);
        }
        int parts = in.readByte();
        String owner = (parts & HAS_OWNER) != 0 ? in.readString() : null;
        Reach reach =
                new Reach(readViewers(in), (parts & HAS_SCOPE) != 0 ? readId(in) : null, (parts & ANY_DISTANCE) != 0);
        return new Envelope(id, version, tick, owner, position, reach);
    }

    private static void writeAddress(@Nullable String owner, Reach reach, ByteWriter out) {
        EntityId scope = reach.scope();
        out.writeByte((owner != null ? HAS_OWNER : 0)
                | (scope != null ? HAS_SCOPE : 0)
                | (reach.anyDistance() ? ANY_DISTANCE : 0));
        if (owner != null) {
            out.writeString(owner);
        }
        writeViewers(reach.viewers(), out);
        if (scope != null) {
            writeId(scope, out);
        }
    }

    /** A spawned entity's id is its worker's incarnation and a serial number, and both are small. */
    static void writeId(EntityId id, ByteWriter out) {
        out.writeVarLong(id.value() >>> SERIAL_BITS);
        out.writeVarLong(id.value() & (EntityId.FIRST_DYNAMIC - 1));
    }

    static EntityId readId(ByteReader in) {
        return new EntityId(in.readVarLong() << SERIAL_BITS | in.readVarLong());
    }

    private static void writeFields(List<FieldData> fields, ByteWriter out) {
        int count = fields.size();
        if (count != 1) {
            out.writeVarLong(count);
        }
        for (int i = 0; i < count; i++) {
            writeField(fields.get(i), out);
        }
    }

    private static List<FieldData> readFields(int flags, ByteReader in) {
        if ((flags & ONE_FIELD) != 0) {
            return List.of(readField(in));
        }
        FieldData[] fields = new FieldData[in.readCount()];
        for (int i = 0; i < fields.length; i++) {
            fields[i] = readField(in);
        }
        return Arrays.asList(fields);
    }

    private static void writeField(FieldData field, ByteWriter out) {
        long head = (long) field.id() << FIELD_ID_SHIFT | field.kind().ordinal();
        if (field.viewers().scope() == Viewers.Scope.EVERYONE) {
            out.writeVarLong(head);
        } else {
            out.writeVarLong(head | RESTRICTED);
            writeViewers(field.viewers(), out);
        }
        out.writeBytes(field.body());
    }

    private static FieldData readField(ByteReader in) {
        long head = in.readVarLong();
        return new FieldData(
                small(head >> FIELD_ID_SHIFT),
                KINDS[(int) head & (RESTRICTED - 1)],
                (head & RESTRICTED) != 0 ? readViewers(in) : Viewers.EVERYONE,
                in.readBytes());
    }

    private static void writeEvents(List<RpcEvent> events, ByteWriter out) {
        if (!events.isEmpty()) {
            out.writeVarLong(events.size());
            events.forEach(event -> writeEvent(event, out));
        }
    }

    private static List<RpcEvent> readEvents(int flags, ByteReader in) {
        return (flags & HAS_EVENTS) != 0 ? readList(in, StateCodecs::readEvent) : List.of();
    }

    private static void writeEvent(RpcEvent event, ByteWriter out) {
        out.writeVarLong(event.number());
        out.writeVarLong(event.tick());
        out.writeVarLong(event.rpc());
        writeViewers(event.viewers(), out);
        out.writeBoolean(event.toGhosts());
        Caller caller = event.caller();
        out.writeBoolean(caller != null);
        if (caller != null) {
            out.writeString(caller.name());
            out.writeBoolean(caller.player());
        }
        out.writeBytes(event.arguments());
    }

    private static RpcEvent readEvent(ByteReader in) {
        return new RpcEvent(
                in.readVarLong(),
                in.readVarLong(),
                small(in.readVarLong()),
                readViewers(in),
                in.readBoolean(),
                in.readBoolean() ? new Caller(in.readString(), in.readBoolean(), 0) : null,
                in.readBytes());
    }

    private static void writeViewers(Viewers viewers, ByteWriter out) {
        out.writeByte(viewers.scope().ordinal());
        if (viewers.scope() == Viewers.Scope.CHOSEN) {
            out.writeVarLong(viewers.players().size());
            viewers.players().forEach(out::writeString);
        }
    }

    private static Viewers readViewers(ByteReader in) {
        int scope = in.readByte();
        return switch (scope) {
            case 0 -> Viewers.EVERYONE;
            case 1 -> Viewers.OWNER;
            case 2 -> Viewers.WORKERS;
            case 3 -> Viewers.chosen(readStrings(in));
            default -> throw new MalformedDataException("Unknown audience: " + scope);
        };
    }

    static int small(long value) {
        if (value >>> 31 != 0) {
            throw new MalformedDataException("The number " + value + " is out of range");
        }
        return (int) value;
    }
}
