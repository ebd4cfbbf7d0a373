package dev.replicheck.runtime;

/**
 * What a client hears about its own connection.
 *
 * @param kind what happened
 * @param reason why, in words for the player; empty if nobody gave one
 */
public record ConnectionEvent(Kind kind, String reason) {
    /** What can happen to a client's connection. */
    public enum Kind {
        /** A gateway has admitted this client for the first time. Its entities follow. */
        CONNECTED,
        /** The connection has ended. The client keeps its copies, and dials again. */
        DISCONNECTED,
        /** A gateway has admitted this client again. */
        RECONNECTED,
        /** The client is kept out for now, as by a full gateway, and dials again. The same reason is told only once. */
        TURNED_AWAY,
        /** The client is kept out for good, as by the game's login check. Nothing follows. */
        REFUSED,
        /** A worker has ended the player's session. The copies despawn next, and nothing else follows. */
        KICKED
    }
}
