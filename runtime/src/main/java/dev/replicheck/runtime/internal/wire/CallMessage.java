package dev.replicheck.runtime.internal.wire;

import static dev.replicheck.runtime.internal.codec.Parts.put;
import static dev.replicheck.runtime.internal.codec.Parts.putTagged;
import static dev.replicheck.runtime.internal.codec.Parts.readId;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.entity.EntityId;

/** Carries RPCs to the authority, their outcomes back, and unreliable RPCs either way. */
public sealed interface CallMessage extends Message {
    /** How many reliable calls a node may have open. Past that, a call is refused. */
    int MAX_OPEN_CALLS = 10_000;

    /**
     * A call to the authority. The gateway sets who called, so a client cannot pose as another.
     *
     * @param number rises with each reliable call of the caller's; 0 for an unreliable one
     * @param after the caller's previous open call to this entity, or 0
     * @param oldest the caller's oldest open call to this entity, or 0 if a worker that adopted the call sends it
     * @param generation the client's connection, or 0 for a worker
     * @param origin the gateway or worker that takes the outcome
     */
    record Call(
            EntityId id,
            int line,
            int rpc,
            byte[] arguments,
            long number,
            long after,
            long oldest,
            Caller caller,
            long generation,
            String origin,
            int hops)
            implements CallMessage {
        public Call from(Caller sender, long senderGeneration, String via, int hopsMade) {
            return new Call(id, line, rpc, arguments, number, after, oldest, sender, senderGeneration, via, hopsMade);
        }

        /** Returns this call as a node sends it now. */
        public Call behind(long previous, long oldestOpen, String sender) {
            return new Call(id, line, rpc, arguments, number, previous, oldestOpen, caller, generation, sender, hops);
        }
    }

    /** Goes ahead of a transfer: an open call that must run before the receiver's later ones to the same entity. */
    record EarlierCall(Call call, long ageNanos) implements CallMessage {}

    /** What became of a reliable call. */
    record Result(EntityId id, Caller caller, long number, Answer answer) implements CallMessage {}

    /** An unreliable RPC from the authority, sent as a datagram. */
    record Notice(EntityId id, long tick, int rpc, Viewers viewers, boolean toGhosts, Caller caller, byte[] arguments)
            implements CallMessage {
        /** Returns it as clients are sent it, who are not told who else is. */
        public Notice toEveryone() {
            return new Notice(id, tick, rpc, Viewers.EVERYONE, toGhosts, caller, arguments);
        }
    }

    /** Tells a gateway that one of its clients sent a call that makes no sense. */
    record Expel(String player, long generation, String reason) implements CallMessage {}

    @Override
    default void write(ByteWriter out) {
        if (this instanceof Call m) {
            out.writeByte(50);
            CallCodecs.writeCall(m, out);
        } else if (this instanceof Result m) {
            out.writeByte(51);
            CallCodecs.writeResult(m, out);
        } else if (this instanceof EarlierCall m) {
            out.writeByte(52);
            CallCodecs.writeCall(m.call, out);
            put(out, m.ageNanos);
        } else if (this instanceof Notice m) {
            putTagged(out, 53, m.id, m.tick, m.rpc, m.viewers, m.toGhosts, m.caller, m.arguments);
        } else if (this instanceof Expel m) {
            putTagged(out, 54, m.player, m.generation, m.reason);
        }
    }

    static Message read(int tag, ByteReader in) {
        return switch (tag) {
            case 50 -> CallCodecs.readCall(in);
            case 51 -> CallCodecs.readResult(in);
            case 52 -> new EarlierCall(CallCodecs.readCall(in), in.readLong());
            case 53 ->
                new Notice(
                        readId(in),
                        in.readLong(),
                        in.readInt(),
                        Viewers.read(in),
                        in.readBoolean(),
                        Caller.read(in),
                        in.readBytes());
            case 54 -> new Expel(in.readString(), in.readLong(), in.readString());
            default -> throw Wire.unknown(tag);
        };
    }
}
