package dev.replicheck.runtime.internal.wire;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.codec.Codec;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.codec.ValueTypes;
import dev.replicheck.runtime.internal.wire.StateMessage.Delta;
import dev.replicheck.runtime.internal.wire.StateMessage.Sample;
import dev.replicheck.runtime.internal.wire.StateMessage.Snapshot;
import dev.replicheck.runtime.math.Vec3;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of snapshots, deltas and samples. They are most of the traffic, so they are written by hand and kept short:
 * a delta that moves an entity takes about 16 bytes on a client's line, beside the position.
 *
 * <p>Snapshots and deltas begin with a byte of flags, which says what follows the id, the version and the tick. Its high
 * three bits are how many publications back a delta's base is, or all set if the base is spelled out. A field is its id
 * times 8 plus its kind, and plus 4 if an audience follows; then twice its body's length, plus 1 if another field follows;
 * then the body.
 */
final class StateCodecs {
    static final Codec<Snapshot> SNAPSHOT = Codec.of(StateCodecs::writeSnapshot, StateCodecs::readSnapshot);
    static final Codec<Delta> DELTA = Codec.of(StateCodecs::writeDelta, StateCodecs::readDelta);
    static final Codec<Sample> SAMPLE = Codec.of(StateCodecs::writeSample, StateCodecs::readSample);

    private static final int HAS_LINE = 1;
    private static final int HAS_ADDRESS = 2;
    private static final int HAS_POSITION = 4;
    private static final int HAS_FIELDS = 8;
    private static final int HAS_EVENTS = 16;
    private static final int GAP_SHIFT = 5;
    private static final int FAR = 7;

    private static final int HAS_OWNER = 1;
    private static final int HAS_SCOPE = 2;
    private static final int ANY_DISTANCE = 4;

    private static final int RESTRICTED = 4;
    private static final int FIELD_ID_SHIFT = 3;

    private static final int SERIAL_BITS = Long.numberOfTrailingZeros(EntityId.FIRST_DYNAMIC);

    private static final List<FieldKind> KINDS =
            List.of(FieldKind.VARIABLE, FieldKind.MAP, FieldKind.SAMPLED, FieldKind.HIDDEN);
    private static final List<Viewers.Scope> SCOPES =
            List.of(Viewers.Scope.EVERYONE, Viewers.Scope.OWNER, Viewers.Scope.WORKERS, Viewers.Scope.CHOSEN);
    private static final List<Viewers> PLAIN_VIEWERS = List.of(Viewers.EVERYONE, Viewers.OWNER, Viewers.WORKERS);

    private StateCodecs() {}

    private static void writeSnapshot(Snapshot snapshot, ByteWriter out) {
        Envelope envelope = snapshot.envelope();
        boolean addressed = envelope.owner() != null || !envelope.reach().equals(Reach.OPEN);
        writeEnvelope(envelope, flags(envelope, addressed, snapshot.fields(), snapshot.events()), out);
        out.writeBytes(snapshot.blueprint());
        writeFields(snapshot.fields(), out);
        out.writeVarLong(snapshot.lastEvent());
        writeEvents(snapshot.events(), out);
    }

    private static Snapshot readSnapshot(ByteReader in) {
        int flags = Byte.toUnsignedInt(in.readByte());
        return new Snapshot(
                readEnvelope(flags, in),
                in.readBytes(),
                readFields(flags, in),
                in.readVarLong(),
                readEvents(flags, in));
    }

    private static void writeDelta(Delta delta, ByteWriter out) {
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

    private static Delta readDelta(ByteReader in) {
        int flags = Byte.toUnsignedInt(in.readByte());
        Envelope envelope = readEnvelope(flags, in);
        EntityVersion version = envelope.version();
        int gap = flags >> GAP_SHIFT;
        EntityVersion base = gap == FAR
                ? new EntityVersion(readSmall(in), readSmall(in), in.readVarLong())
                : new EntityVersion(version.line(), version.epoch(), version.sequence() - gap);
        return new Delta(envelope, base, has(flags, HAS_ADDRESS), readFields(flags, in), readEvents(flags, in));
    }

    private static void writeSample(Sample sample, ByteWriter out) {
        writeId(sample.id(), out);
        out.writeVarLong(sample.line());
        out.writeInt(sample.dialect());
        out.writeVarLong(sample.tick());
        writeFields(List.of(sample.field()), out);
    }

    private static Sample readSample(ByteReader in) {
        EntityId id = readId(in);
        int line = readSmall(in);
        int dialect = in.readInt();
        long tick = in.readVarLong();
        List<FieldData> fields = readFields(HAS_FIELDS, in);
        if (fields.size() > 1) {
            throw new MalformedDataException("A sample has " + fields.size() + " fields");
        }
        return new Sample(id, line, dialect, tick, fields.get(0));
    }

    private static int flags(Envelope envelope, boolean addressed, List<FieldData> fields, List<RpcEvent> events) {
        return (envelope.version().line() != 1 ? HAS_LINE : 0)
                | (addressed ? HAS_ADDRESS : 0)
                | (envelope.position() != null ? HAS_POSITION : 0)
                | (fields.isEmpty() ? 0 : HAS_FIELDS)
                | (events.isEmpty() ? 0 : HAS_EVENTS);
    }

    private static boolean has(int flags, int flag) {
        return (flags & flag) != 0;
    }

    private static void writeEnvelope(Envelope envelope, int flags, ByteWriter out) {
        out.writeByte(flags);
        writeId(envelope.id(), out);
        if (has(flags, HAS_LINE)) {
            out.writeVarLong(envelope.version().line());
        }
        out.writeVarLong(envelope.version().epoch());
        out.writeVarLong(envelope.version().sequence());
        out.writeVarLong(envelope.tick());
        Vec3 position = envelope.position();
        if (position != null) {
            ValueTypes.VEC3.write(position, out);
        }
        if (has(flags, HAS_ADDRESS)) {
            writeAddress(envelope.owner(), envelope.reach(), out);
        }
    }

    private static Envelope readEnvelope(int flags, ByteReader in) {
        EntityId id = readId(in);
        EntityVersion version =
                new EntityVersion(has(flags, HAS_LINE) ? readSmall(in) : 1, readSmall(in), in.readVarLong());
        long tick = in.readVarLong();
        Vec3 position = has(flags, HAS_POSITION) ? ValueTypes.VEC3.read(in) : null;
        if (!has(flags, HAS_ADDRESS)) {
            return new Envelope(id, version, tick, null, position);
        }
        int parts = in.readByte();
        String owner = has(parts, HAS_OWNER) ? in.readString() : null;
        Reach reach = new Reach(readViewers(in), has(parts, HAS_SCOPE) ? readId(in) : null, has(parts, ANY_DISTANCE));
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
    private static void writeId(EntityId id, ByteWriter out) {
        out.writeVarLong(id.value() >>> SERIAL_BITS);
        out.writeVarLong(id.value() & (EntityId.FIRST_DYNAMIC - 1));
    }

    private static EntityId readId(ByteReader in) {
        return new EntityId(in.readVarLong() << SERIAL_BITS | in.readVarLong());
    }

    private static void writeFields(List<FieldData> fields, ByteWriter out) {
        for (int i = 0; i < fields.size(); i++) {
            FieldData field = fields.get(i);
            boolean restricted = field.viewers().scope() != Viewers.Scope.EVERYONE;
            out.writeVarLong(
                    (long) field.id() << FIELD_ID_SHIFT | (restricted ? RESTRICTED : 0) | KINDS.indexOf(field.kind()));
            if (restricted) {
                writeViewers(field.viewers(), out);
            }
            out.writeVarLong(2L * field.body().length + (i + 1 < fields.size() ? 1 : 0));
            out.writeRaw(field.body());
        }
    }

    private static List<FieldData> readFields(int flags, ByteReader in) {
        boolean more = has(flags, HAS_FIELDS);
        List<FieldData> fields = more ? new ArrayList<>(2) : List.of();
        while (more) {
            long head = in.readVarLong();
            Viewers viewers = has((int) head, RESTRICTED) ? readViewers(in) : Viewers.EVERYONE;
            int sized = readSmall(in);
            FieldKind kind = KINDS.get((int) head & (RESTRICTED - 1));
            fields.add(new FieldData(small(head >> FIELD_ID_SHIFT), kind, viewers, in.readRaw(sized / 2)));
            more = sized % 2 == 1;
        }
        return fields;
    }

    private static void writeEvents(List<RpcEvent> events, ByteWriter out) {
        if (!events.isEmpty()) {
            writeList(events, StateCodecs::writeEvent, out);
        }
    }

    private static List<RpcEvent> readEvents(int flags, ByteReader in) {
        return has(flags, HAS_EVENTS) ? readList(in, StateCodecs::readEvent) : List.of();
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
                readSmall(in),
                readViewers(in),
                in.readBoolean(),
                in.readBoolean() ? new Caller(in.readString(), in.readBoolean(), 0) : null,
                in.readBytes());
    }

    private static void writeViewers(Viewers viewers, ByteWriter out) {
        out.writeByte(SCOPES.indexOf(viewers.scope()));
        if (viewers.scope() == Viewers.Scope.CHOSEN) {
            writeList(viewers.players(), (player, list) -> list.writeString(player), out);
        }
    }

    private static Viewers readViewers(ByteReader in) {
        int scope = in.readByte();
        return scope == PLAIN_VIEWERS.size()
                ? Viewers.chosen(readList(in, ByteReader::readString))
                : pick(PLAIN_VIEWERS, scope, "audience");
    }

    private static <T> void writeList(List<T> list, BiConsumer<T, ByteWriter> write, ByteWriter out) {
        out.writeVarLong(list.size());
        for (int i = 0; i < list.size(); i++) {
            write.accept(list.get(i), out);
        }
    }

    private static <T> List<T> readList(ByteReader in, Function<ByteReader, T> element) {
        int count = in.readCount();
        List<T> list = count == 0 ? List.of() : new ArrayList<>();
        for (int i = 0; i < count; i++) {
            list.add(element.apply(in));
        }
        return list;
    }

    private static int readSmall(ByteReader in) {
        return small(in.readVarLong());
    }

    private static int small(long value) {
        if (value < 0 || value > Integer.MAX_VALUE) {
            throw new MalformedDataException("The number " + value + " is out of range");
        }
        return (int) value;
    }

    private static <T> T pick(List<T> choices, int index, String what) {
        if (index < 0 || index >= choices.size()) {
            throw new MalformedDataException("Unknown " + what + ": " + index);
        }
        return choices.get(index);
    }
}
