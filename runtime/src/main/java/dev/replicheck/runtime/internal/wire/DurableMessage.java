package dev.replicheck.runtime.internal.wire;

import static dev.replicheck.runtime.internal.codec.Parts.putTagged;
import static dev.replicheck.runtime.internal.codec.Parts.readId;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.entity.EntityId;

/** Goes from one entity's authority to another's. Each speaks only of what its sender has saved. */
public sealed interface DurableMessage extends Message {
    /** Returns the entity that it is for. */
    EntityId id();

    EntityId from();

    /**
     * A durable call.
     *
     * @param seen the target's version on the sender's worker
     * @param number rises with each durable call of the sender's
     * @param after the sender's previous unanswered call to this target, or 0
     * @param rpc -1 if the sender finds no such RPC on the target
     * @param argument as it was saved, so that it loses nothing by passing through a build that knows less of it
     */
    record DurableCall(
            EntityId id,
            EntityId from,
            String fromName,
            EntityVersion seen,
            long number,
            long after,
            int rpc,
            ShapedValue argument)
            implements DurableMessage {}

    /** What became of a durable call. */
    record DurableAnswer(EntityId id, EntityId from, long number, Answer answer) implements DurableMessage {}

    /** The sender will never again make its calls up to this number, so their answers can be forgotten. */
    record Settled(EntityId id, EntityId from, long upTo) implements DurableMessage {}

    @Override
    default void write(ByteWriter out) {
        if (this instanceof DurableCall m) {
            putTagged(out, 200, m.id, m.from, m.fromName, m.seen, m.number, m.after, m.rpc, m.argument);
        } else if (this instanceof DurableAnswer m) {
            putTagged(out, 201, m.id, m.from, m.number, m.answer);
        } else if (this instanceof Settled m) {
            putTagged(out, 202, m.id, m.from, m.upTo);
        }
    }

    static Message read(int tag, ByteReader in) {
        return switch (tag) {
            case 200 ->
                new DurableCall(
                        readId(in),
                        readId(in),
                        in.readString(),
                        EntityVersion.read(in),
                        in.readLong(),
                        in.readLong(),
                        in.readInt(),
                        ShapedValue.read(in));
            case 201 -> new DurableAnswer(readId(in), readId(in), in.readLong(), Answer.read(in));
            case 202 -> new Settled(readId(in), readId(in), in.readLong());
            default -> throw Wire.unknown(tag);
        };
    }
}
