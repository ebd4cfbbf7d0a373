package dev.replicheck.specs.ownlayer;

/** The mistakes that can be planted in a {@link Scoreboard}. */
public enum Bug {
    NONE,
    /** A follower gets deltas only once it has confirmed its snapshot, so it misses those in between. */
    GAP_AFTER_SNAPSHOT,
    /** A follower keeps its queued deltas over a reconnect, and applies them on top of the new snapshot. */
    STALE_DELTA,
    /** A leader that hears nothing from its heir assumes that the handover failed, and writes again. */
    TWO_WRITERS
}
