package dev.replicheck.runtime.bus;

/** How many handlers one address of a bus takes, and in which order they are called. */
public enum Handlers {
    /** At most one. Connecting a second fails. */
    ONE,
    /** Any number, called in the order in which they connected. */
    MANY,
    /** Any number, called by the order given when they connected, lowest first. */
    ORDERED
}
