package dev.replicheck.runtime.internal.wire;

import static dev.replicheck.runtime.internal.codec.Parts.each;
import static dev.replicheck.runtime.internal.codec.Parts.put;
import static dev.replicheck.runtime.internal.codec.Parts.putTagged;
import static dev.replicheck.runtime.internal.codec.Parts.readId;
import static dev.replicheck.runtime.internal.codec.Parts.readIds;
import static dev.replicheck.runtime.internal.codec.Parts.readList;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.entity.EntityId;
import java.util.List;
import org.jspecify.annotations.Nullable;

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

    /**
     * Two living servers have one name. A worker says so of the later incarnation that has its name, and the coordinator
     * tells that worker, or a gateway, to stop.
     */
    record NameTaken(int incarnation) implements DirectoryMessage {}

    /** A worker whose lease has not been revoked. */
    record Member(String name, int incarnation, Address address, boolean draining) {}

    /** Every member, but for those whose process is taken to be gone since a newer one has their name. */
    record Members(List<Member> members) implements DirectoryMessage {}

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
    record Recorded(EntityId id, int epoch, boolean removal) implements DirectoryMessage {
        // Written out because a record's own takes milliseconds to link.
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Recorded that
                    && id.equals(that.id)
                    && epoch == that.epoch
                    && removal == that.removal;
        }

        @Override
        public int hashCode() {
            return 31 * id.hashCode() + epoch;
        }
    }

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

    @Override
    default void write(ByteWriter out) {
        if (this instanceof Renew m) {
            putTagged(out, 75, m.sentAt, m.tick);
        } else if (this instanceof Renewed m) {
            putTagged(out, 76, m.sentAt, m.tick);
        } else if (this instanceof Register m) {
            putTagged(out, 77, m.id, m.line, m.epoch, m.restorable);
        } else if (this instanceof Recorded m) {
            putTagged(out, 78, m.id, m.epoch, m.removal);
        } else if (this instanceof Claim m) {
            putTagged(out, 79, m.id, m.line, m.epoch);
        } else if (this instanceof Ruling m) {
            putTagged(out, 80, m.id, m.claimed, m.line, m.epoch, m.worker);
        } else if (this instanceof Members m) {
            putTagged(out, 81, each(m.members, (to, it) -> put(to, it.name, it.incarnation, it.address, it.draining)));
        } else if (this instanceof Admitted m) {
            putTagged(out, 82, m.incarnation, m.tick);
        } else if (this instanceof ReadStamp) {
            putTagged(out, 83);
        } else if (this instanceof StampRead m) {
            putTagged(out, 84, m.store, m.stamp);
        } else if (this instanceof Locate m) {
            putTagged(out, 85, m.id, m.epoch);
        } else if (this instanceof Located m) {
            putTagged(out, 86, m.id, m.epoch, m.worker);
        } else if (this instanceof Unregister m) {
            putTagged(out, 87, m.id, m.epoch);
        } else if (this instanceof Restore m) {
            putTagged(out, 88, m.id, m.line, m.epoch);
        } else if (this instanceof Populate m) {
            putTagged(out, 89, m.ids);
        } else if (this instanceof Draining) {
            putTagged(out, 90);
        } else if (this instanceof Revoked) {
            putTagged(out, 91);
        } else if (this instanceof Shelve m) {
            putTagged(out, 92, m.id, m.epoch);
        } else if (this instanceof Vouch m) {
            putTagged(out, 93, m.question.id, m.question.epoch, m.asker);
        } else if (this instanceof NameTaken m) {
            putTagged(out, 94, m.incarnation);
        }
    }

    static Message read(int tag, ByteReader in) {
        return switch (tag) {
            case 75 -> new Renew(in.readLong(), in.readLong());
            case 76 -> new Renewed(in.readLong(), in.readLong());
            case 77 -> new Register(readId(in), in.readInt(), in.readInt(), in.readBoolean());
            case 78 -> new Recorded(readId(in), in.readInt(), in.readBoolean());
            case 79 -> new Claim(readId(in), in.readInt(), in.readInt());
            case 80 -> new Ruling(readId(in), in.readInt(), in.readInt(), in.readInt(), in.readInt());
            case 81 ->
                new Members(readList(
                        in, it -> new Member(it.readString(), it.readInt(), Address.read(it), it.readBoolean())));
            case 82 -> new Admitted(in.readInt(), in.readLong());
            case 83 -> new ReadStamp();
            case 84 -> new StampRead(in.readString(), in.readBytes());
            case 85 -> new Locate(readId(in), in.readInt());
            case 86 -> new Located(readId(in), in.readInt(), in.readInt());
            case 87 -> new Unregister(readId(in), in.readInt());
            case 88 -> new Restore(readId(in), in.readInt(), in.readInt());
            case 89 -> new Populate(readIds(in));
            case 90 -> new Draining();
            case 91 -> new Revoked();
            case 92 -> new Shelve(readId(in), in.readInt());
            case 93 -> new Vouch(new Locate(readId(in), in.readInt()), in.readString());
            case 94 -> new NameTaken(in.readInt());
            default -> throw Wire.unknown(tag);
        };
    }
}
