package dev.replicheck.runtime;

/** Which clients get a {@linkplain VisibleTo variable or map}, or a {@linkplain AudienceComponent whole entity}. Workers always get it. */
public enum Audience {
    /** Every client that nothing else shuts out. */
    EVERYONE,
    /** The entity's owner. */
    OWNER,
    /** No client. */
    WORKERS,
    /** The players last given to {@code showTo}; at first, nobody. */
    CHOSEN
}
