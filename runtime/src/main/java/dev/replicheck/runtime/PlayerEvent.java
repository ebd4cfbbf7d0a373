package dev.replicheck.runtime;

/**
 * What a worker hears about a player.
 *
 * @param kind what happened
 * @param player the player's name
 */
public record PlayerEvent(Kind kind, String player) {
    /** What can happen to a player's session. */
    public enum Kind {
        /** The session began, or this worker is new and hears of it for the first time. */
        JOINED,
        /**
         * This worker alone is to look after the player: the place to spawn an avatar. It follows {@link #JOINED} on one
         * worker, once that holds the saved entities. It comes again if that worker goes, unless it drains after it has
         * spawned the avatar. For an avatar that is not persistent, it comes again just when that is lost with its worker.
         */
        ASSIGNED,
        /** The player has a new connection. */
        RECONNECTED,
        /** The player said goodbye, was kicked, or stayed away for 30 s. */
        LEFT
    }
}
