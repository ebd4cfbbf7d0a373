package dev.replicheck.runtime.internal.wire;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.codec.Codec;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.codec.ValueTypes;
import dev.replicheck.runtime.internal.wire.StateMessage.Delta;
import dev.replicheck.runtime.internal.wire.StateMessage.Snapshot;
import dev.replicheck.runtime.math.Vec3;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** The bytes of snapshots and deltas. They are most of the traffic, so they are written by hand and kept short. */
final class StateCodecs {
    static final Codec<Snapshot> SNAPSHOT = Codec.of(StateCodecs::writeSnapshot, StateCodecs::readSnapshot);
    static final Codec<Delta> DELTA = Codec.of(StateCodecs::writeDelta, StateCodecs::readDelta);

    private static final List<FieldKind> KINDS = List.of(FieldKind.VARIABLE, FieldKind.MAP, FieldKind.SAMPLED);
    private static final List<Viewers.Scope> SCOPES =
            List.of(Viewers.Scope.EVERYONE, Viewers.Scope.OWNER, Viewers.Scope.WORKERS, Viewers.Scope.CHOSEN);
    private static final List<Viewers> PLAIN_VIEWERS = List.of(Viewers.EVERYONE, Viewers.OWNER, Viewers.WORKERS);

    private StateCodecs() {}

    private static void writeSnapshot(Snapshot snapshot, ByteWriter out) {
        writeEnvelope(snapshot.envelope(), out);
        out.writeBytes(snapshot.blueprint());
        writeList(snapshot.fields(), StateCodecs::writeField, out);
        out.writeVarLong(snapshot.lastEvent());
        writeList(snapshot.events(), StateCodecs::writeEvent, out);
    }

    private static Snapshot readSnapshot(ByteReader in) {
        return new Snapshot(
                readEnvelope(in),
                in.readBytes(),
                readList(in, StateCodecs::readField),
                in.readVarLong(),
                readList(in, StateCodecs::readEvent));
    }

    private static void writeDelta(Delta delta, ByteWriter out) {
        writeEnvelope(delta.envelope(), out);
        writeVersion(delta.base(), out);
        out.writeBoolean(delta.allVariables());
        writeList(delta.fields(), StateCodecs::writeField, out);
        writeList(delta.events(), StateCodecs::writeEvent, out);
    }

    private static Delta readDelta(ByteReader in) {
        return new Delta(
                readEnvelope(in),
                readVersion(in),
                in.readBoolean(),
                readList(in, StateCodecs::readField),
                readList(in, StateCodecs::readEvent));
    }

    private static void writeEnvelope(Envelope envelope, ByteWriter out) {
        out.writeVarLong(envelope.id().value());
        writeVersion(envelope.version(), out);
        out.writeVarLong(envelope.tick());
        String owner = envelope.owner();
        out.writeBoolean(owner != null);
        if (owner != null) {
            out.writeString(owner);
        }
        Vec3 position = envelope.position();
        out.writeBoolean(position != null);
        if (position != null) {
            ValueTypes.VEC3.write(position, out);
        }
    }

    private static Envelope readEnvelope(ByteReader in) {
        return new Envelope(
                new EntityId(in.readVarLong()),
                readVersion(in),
                in.readVarLong(),
                in.readBoolean() ? in.readString() : null,
                in.readBoolean() ? ValueTypes.VEC3.read(in) : null);
    }

    private static void writeVersion(EntityVersion version, ByteWriter out) {
        out.writeVarLong(version.line());
        out.writeVarLong(version.epoch());
        out.writeVarLong(version.sequence());
    }

    private static EntityVersion readVersion(ByteReader in) {
        return new EntityVersion(readSmall(in), readSmall(in), in.readVarLong());
    }

    private static void writeField(FieldData field, ByteWriter out) {
        out.writeVarLong(field.id());
        out.writeByte(KINDS.indexOf(field.kind()));
        writeViewers(field.viewers(), out);
        out.writeBytes(field.body());
    }

    private static FieldData readField(ByteReader in) {
        return new FieldData(
                readSmall(in), pick(KINDS, in.readByte(), "kind of field"), readViewers(in), in.readBytes());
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
        long value = in.readVarLong();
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
