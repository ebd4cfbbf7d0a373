package dev.replicheck.runtime.internal.worker;

/** What a worker is to an entity. */
public enum Role {
    /** It holds no copy. */
    NONE,
    GHOST,
    /** It can write. */
    AUTHORITY,
    /** It is the authority, but cannot write until its lease is renewed. */
    LAPSED,
    /** It waits to hear who won a handover, or for the last save of an unload. */
    FROZEN
}
