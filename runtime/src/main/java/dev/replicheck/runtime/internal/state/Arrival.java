package dev.replicheck.runtime.internal.state;

/**
 * How state reached a proxy.
 *
 * @param newLine whether the state may have gone back
 */
record Arrival(long tick, boolean newLine) {}
