package dev.replicheck.runtime.internal.wire;

import dev.replicheck.runtime.entity.EntityId;
import java.util.List;

/** Between the workers and the coordinator: when a worker is to raise {@code ASSIGNED}. */
public sealed interface AssignmentMessage extends Message {
    /**
     * Tells a session's home to look after the player.
     *
     * @param round counts how often what was spawned for the player in this session has been lost
     */
    record Assignment(String player, long session, int round) implements AssignmentMessage {}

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
}
