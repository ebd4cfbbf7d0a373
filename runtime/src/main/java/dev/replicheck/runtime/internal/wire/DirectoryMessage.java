package dev.replicheck.runtime.internal.wire;

import dev.replicheck.runtime.entity.EntityId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Between the coordinator and the workers and gateways: leases, members and authority. */
public sealed interface DirectoryMessage extends Message {
    /** Stands for a worker where the entity no longer exists. */
    int GONE = 0;

    /** Stands for a worker where the entity waits for one to restore it. */
    int UNASSIGNED = -1;

    /** Asks a worker that is not yet admitted for the stamp that the coordinator has saved. */
    record ReadStamp() implements DirectoryMessage {}

    /** What the worker's store, described as {@code store}, has in the stamp's place. */
    record StampRead(String store, byte[] stamp) implements DirectoryMessage {}

    /** Admits a worker under an incarnation, with a lease from when its hello was sent; or a gateway, with 0. */
    record Admitted(int incarnation, long tick) implements DirectoryMessage {}

    /** Asks for a lease from {@code sentAt}, on the sender's clock. */
    record Renew(long sentAt, long tick) implements DirectoryMessage {}

    /** Grants a renewal, and passes on the highest tick that any worker has reached. */
    record Renewed(long sentAt, long tick) implements DirectoryMessage {}

    /** The receiver's incarnation has lost its lease for good. */
    record Revoked() implements DirectoryMessage {}

    /** The sender wants no more entities. */
    record Draining() implements DirectoryMessage {}

    /** A worker whose lease has not been revoked. */
    record Member(String name, int incarnation, Address address, boolean draining) {}

    /** Every member, oldest first. */
    record Members(List<Member> members) implements DirectoryMessage {
        /** Leaves out those whose process is known to be gone, since a newer one has their name. */
        public List<Member> current() {
            Map<String, Member> newest = new LinkedHashMap<>();
            for (Member member : members) {
                newest.put(member.name(), member);
            }
            return List.copyOf(newest.values());
        }
    }

    /**
     * Enters a spawned entity, or confirms a restored one.
     *
     * @param restorable whether it outlives a lost lease
     */
    record Register(EntityId id, int line, int epoch, boolean restorable) implements DirectoryMessage {}

    /** Removes a despawned entity. */
    record Unregister(EntityId id, int epoch) implements DirectoryMessage {}

    /** Takes a relinquished entity off the network until its worker has gone. It is answered as a removal. */
    record Shelve(EntityId id, int epoch) implements DirectoryMessage {}

    /** A registration, or a removal, is stored. */
    record Recorded(EntityId id, int epoch, boolean removal) implements DirectoryMessage {}

    /** Asks for the epoch after {@code epoch}. An epoch has one transfer at most, so this names the transfer. */
    record Claim(EntityId id, int line, int epoch) implements DirectoryMessage {}

    /** The entity's row once the transfer of epoch {@code claimed} is decided. */
    record Ruling(EntityId id, int claimed, int line, int epoch, int worker) implements DirectoryMessage {}

    /** Grants an entity that must be read from the store. */
    record Restore(EntityId id, int line, int epoch) implements DirectoryMessage {}

    /** Names the entities of the game's levels, so that those not yet in the directory are granted. */
    record Populate(List<EntityId> ids) implements DirectoryMessage {}

    /** Asks which worker has an entity, of which the sender holds {@code epoch}. */
    record Locate(EntityId id, int epoch) implements DirectoryMessage {}

    /**
     * Answers with a worker, {@link #GONE} or {@link #UNASSIGNED}.
     *
     * @param epoch the question's. An entity that was gone may be back on a later one by now
     */
    record Located(EntityId id, int epoch, int worker) implements DirectoryMessage {}

    /**
     * Goes to the worker that spawned an entity and comes back unchanged, behind any registration still on its way. Only
     * then does a missing row mean that the entity is gone.
     */
    record Vouch(Locate question, String asker) implements DirectoryMessage {}
}
