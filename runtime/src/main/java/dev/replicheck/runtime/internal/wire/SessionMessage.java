package dev.replicheck.runtime.internal.wire;

import java.util.List;
import java.util.UUID;

/** Between the coordinator and the gateways and workers: players' sessions. */
public sealed interface SessionMessage extends Message {
    /**
     * A player's stay in the game.
     *
     * @param id the generation with which it began
     * @param generation rises, over the whole cluster, with each connection that is admitted
     * @param home the worker that looks after the player, or 0
     */
    record Session(String player, long id, long generation, int home) {}

    /** A gateway asks to admit a client's connection, which {@code key} identifies. */
    record OpenSession(String player, UUID token, long boot, long attempt, long key) implements SessionMessage {}

    /** Admits that connection. */
    record SessionOpened(long key, String player, long generation) implements SessionMessage {}

    /** Refuses that connection. */
    record SessionRefused(long key, String reason) implements SessionMessage {}

    /** What a gateway can say of a client's connection. */
    enum Presence {
        CONNECTED,
        DISCONNECTED,
        LEFT
    }

    /** A gateway reports on a connection, and the coordinator passes each change on to the workers. */
    record SessionReport(String player, long generation, Presence presence) implements SessionMessage {}

    /**
     * Every session.
     *
     * @param highest the highest generation so far
     * @param reports one for each session whose connection the coordinator knows about
     * @param news counts the changes to the sessions, through restarts
     */
    record Sessions(List<Session> sessions, long highest, List<SessionReport> reports, long news)
            implements SessionMessage {}

    /** A session began, got a new connection or got a new home. */
    record SessionChanged(Session session, long news) implements SessionMessage {}

    /** A session ended. */
    record SessionEnded(Session session, long news) implements SessionMessage {}
}
