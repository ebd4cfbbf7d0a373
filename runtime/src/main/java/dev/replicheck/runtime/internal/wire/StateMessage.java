package dev.replicheck.runtime.internal.wire;

import static dev.replicheck.runtime.internal.codec.Parts.put;
import static dev.replicheck.runtime.internal.codec.Parts.putTagged;
import static dev.replicheck.runtime.internal.codec.Parts.readId;
import static dev.replicheck.runtime.internal.codec.Parts.readList;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.schema.Catalogue;
import java.util.List;

/** Carries entities' state from their authority to workers and gateways, and from gateways to clients. */
public sealed interface StateMessage extends Message {
    /**
     * An entity's whole state. For a client, a field that is absent is one that it may not see.
     *
     * @param blueprint an encoded {@link Blueprint}
     * @param lastEvent the number of the entity's latest event
     * @param events recent events, for receivers that hold the entity and may have missed them in a handover
     */
    record Snapshot(Envelope envelope, byte[] blueprint, List<FieldData> fields, long lastEvent, List<RpcEvent> events)
            implements StateMessage {
        /** Returns whether a copy can go on to this state. Within a line, another build may have renamed and added components. */
        public boolean continues(byte[] heldBlueprint, EntityVersion held) {
            return held.line() == envelope.version().line() || Blueprint.sameComponents(heldBlueprint, blueprint);
        }
    }

    /** Tells a receiver declarations that blueprints may name, before any does. */
    record Declared(List<Catalogue.Listing> listings) implements StateMessage {}

    /**
     * What changed since {@code base}. It applies to that version only.
     *
     * @param envelope has a position only if that has changed
     * @param readdressed whether the owner or the reach has changed. Only then does the envelope have the two
     */
    record Delta(
            Envelope envelope, EntityVersion base, boolean readdressed, List<FieldData> fields, List<RpcEvent> events)
            implements StateMessage {
        /** Returns the envelope, with what it leaves out taken from that of the base. */
        public Envelope after(Envelope before) {
            Envelope addressed = readdressed ? envelope : before;
            return new Envelope(
                    envelope.id(),
                    envelope.version(),
                    envelope.tick(),
                    addressed.owner(),
                    envelope.position() != null ? envelope.position() : before.position(),
                    addressed.reach());
        }
    }

    /**
     * Part of a large frame, from a gateway. What is said of other entities can pass between the parts.
     *
     * @param whole whether the frame is a snapshot, and not a delta
     */
    record Piece(EntityId id, boolean whole, int offset, boolean last, byte[] bytes) implements StateMessage {}

    /** An unreliable data set's newest value, sent as a datagram.
     *
     * @param dialect tells in which declarations the field's id counts
     */
    record Sample(EntityId id, int line, int dialect, long tick, FieldData field) implements StateMessage {}

    /** The receiver is to drop its copy, and to ignore states before {@code floor}. */
    record Despawn(EntityId id, EntityVersion floor) implements StateMessage {}

    /** The sender's {@code epoch} is over, and the entity is now with {@code worker}. */
    record Released(EntityId id, int epoch, int worker) implements StateMessage {}

    /**
     * Asks for a snapshot, or else a despawn.
     *
     * @param snapshotsSeen how many have arrived on this connection, so that one still on its way is not sent again
     */
    record Want(EntityId id, long snapshotsSeen) implements StateMessage {
        /** Asks whatever is on its way. */
        public Want(EntityId id) {
            this(id, Long.MAX_VALUE);
        }
    }

    /** Answers a want: the sender is not this entity's authority. */
    record NotMine(EntityId id) implements StateMessage {}

    /** Asks a worker for a ghost of the entity wherever it is, or withdraws that. */
    record Pin(EntityId id, boolean pinned) implements StateMessage {}

    /** Everything that was due when the connection opened has been sent. */
    record Synced() implements StateMessage {}

    /** Ships a frozen entity to the worker that may claim it. */
    record Transfer(Snapshot state, HandoverState handover) implements StateMessage {}

    @Override
    default void write(ByteWriter out) {
        if (this instanceof Delta m) {
            out.writeByte(25);
            StateCodecs.writeDelta(m, out);
        } else if (this instanceof Snapshot m) {
            out.writeByte(26);
            StateCodecs.writeSnapshot(m, out);
        } else if (this instanceof Sample m) {
            out.writeByte(27);
            StateCodecs.writeSample(m, out);
        } else if (this instanceof Synced) {
            putTagged(out, 28);
        } else if (this instanceof Released m) {
            putTagged(out, 29, m.id, m.epoch, m.worker);
        } else if (this instanceof Transfer m) {
            out.writeByte(30);
            StateCodecs.writeSnapshot(m.state, out);
            put(out, m.handover);
        } else if (this instanceof Despawn m) {
            putTagged(out, 31, m.id, m.floor);
        } else if (this instanceof Want m) {
            putTagged(out, 32, m.id, m.snapshotsSeen);
        } else if (this instanceof NotMine m) {
            putTagged(out, 33, m.id);
        } else if (this instanceof Pin m) {
            putTagged(out, 34, m.id, m.pinned);
        } else if (this instanceof Piece m) {
            putTagged(out, 35, m.id, m.whole, m.offset, m.last, m.bytes);
        } else if (this instanceof Declared m) {
            putTagged(out, 36, m.listings);
        }
    }

    static Message read(int tag, ByteReader in) {
        return switch (tag) {
            case 25 -> StateCodecs.readDelta(in);
            case 26 -> StateCodecs.readSnapshot(in);
            case 27 -> StateCodecs.readSample(in);
            case 28 -> new Synced();
            case 29 -> new Released(readId(in), in.readInt(), in.readInt());
            case 30 -> new Transfer(StateCodecs.readSnapshot(in), HandoverState.read(in));
            case 31 -> new Despawn(readId(in), EntityVersion.read(in));
            case 32 -> new Want(readId(in), in.readLong());
            case 33 -> new NotMine(readId(in));
            case 34 -> new Pin(readId(in), in.readBoolean());
            case 35 -> new Piece(readId(in), in.readBoolean(), in.readInt(), in.readBoolean(), in.readBytes());
            case 36 -> new Declared(readList(in, Catalogue.Listing::read));
            default -> throw Wire.unknown(tag);
        };
    }
}
