package dev.replicheck.runtime;

/** Which clients get a variable. Workers always get it. */
public enum Audience {
    /** Every client that holds the entity. */
    EVERYONE,
    /** The entity's owner. */
    OWNER,
    /** No client. */
    WORKERS,
    /** The players last given to {@link NetworkVariable#showTo}; at first, nobody. */
    CHOSEN
}
