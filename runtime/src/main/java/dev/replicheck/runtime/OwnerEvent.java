package dev.replicheck.runtime;

/**
 * What an entity's authority hears about the player who owns it.
 *
 * @param kind how the player stands now
 * @param player the player's name
 */
public record OwnerEvent(Kind kind, String player) {
    /** How an owner can stand. */
    public enum Kind {
        /** The owner has a connection: the first, or a new one. */
        CONNECTED,
        /** The owner has no connection, but the session goes on if they return within 30 s. */
        DISCONNECTED,
        /** The owner has no session: they have left, been kicked, stayed away for 30 s, or not yet joined. */
        LEFT,
        /** The player owns the entity no longer. An event about the new owner follows, if there is one. */
        REPLACED
    }
}
