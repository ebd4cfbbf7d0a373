package dev.replicheck.runtime.internal.wire;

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
}
