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
    /** It has shipped the state for a handover, and does not know yet who won. */
    FROZEN
}
