package dev.replicheck.runtime.internal.wire;

import static dev.replicheck.runtime.internal.codec.Parts.each;
import static dev.replicheck.runtime.internal.codec.Parts.put;
import static dev.replicheck.runtime.internal.codec.Parts.putTagged;
import static dev.replicheck.runtime.internal.codec.Parts.readId;
import static dev.replicheck.runtime.internal.codec.Parts.readIds;
import static dev.replicheck.runtime.internal.codec.Parts.readList;
import static dev.replicheck.runtime.internal.codec.Parts.readStrings;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.entity.EntityId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Between the workers and the coordinator: when a worker is to raise {@code ASSIGNED}. */
public sealed interface AssignmentMessage extends Message {
    /**
     * Tells a session's home to look after the player.
     *
     * @param round counts how often what was spawned for the player in this session has been lost
     */
    record Assignment(String player, long session, int round) implements AssignmentMessage {
        /** Is {@code equals}, whose generated form takes milliseconds to link. */
        public boolean isSameAs(@Nullable Assignment other) {
            return other != null && session == other.session && round == other.round && player.equals(other.player);
        }
    }

    /** Names the first entity that was spawned for an assignment. */
    record Served(Assignment assignment, EntityId avatar) implements AssignmentMessage {}

    /** Asks which saved entities the sender must hold before it looks after these players. */
    record Survey(List<String> players) implements AssignmentMessage {}

    /**
     * Answers a survey with what has changed since the last on this connection.
     *
     * @param afresh whether what earlier answers listed is to be forgotten
     * @param common the new ones among those that are not known to be {@link Local}
     * @param withdrawn those that are among them no longer
     * @param owned all the local ones of those players
     */
    record Surveyed(boolean afresh, List<EntityId> common, List<EntityId> withdrawn, List<Local> owned)
            implements AssignmentMessage {}

    /**
     * Says that not every worker will get a ghost of a saved entity, so that only its owner need wait for it.
     *
     * @param owner empty if nobody owns it
     */
    record Local(EntityId id, String owner) implements AssignmentMessage {}

    @Override
    default void write(ByteWriter out) {
        if (this instanceof Assignment m) {
            putTagged(out, 175, m.player, m.session, m.round);
        } else if (this instanceof Survey m) {
            putTagged(out, 176, m.players);
        } else if (this instanceof Surveyed m) {
            putTagged(out, 177, m.afresh, m.common, m.withdrawn, each(m.owned, (to, it) -> put(to, it.id, it.owner)));
        } else if (this instanceof Served m) {
            putTagged(out, 178, m.assignment.player, m.assignment.session, m.assignment.round, m.avatar);
        } else if (this instanceof Local m) {
            putTagged(out, 179, m.id, m.owner);
        }
    }

    static Message read(int tag, ByteReader in) {
        return switch (tag) {
            case 175 -> new Assignment(in.readString(), in.readLong(), in.readInt());
            case 176 -> new Survey(readStrings(in));
            case 177 ->
                new Surveyed(
                        in.readBoolean(),
                        readIds(in),
                        readIds(in),
                        readList(in, it -> new Local(readId(it), it.readString())));
            case 178 -> new Served(new Assignment(in.readString(), in.readLong(), in.readInt()), readId(in));
            case 179 -> new Local(readId(in), in.readString());
            default -> throw Wire.unknown(tag);
        };
    }
}
