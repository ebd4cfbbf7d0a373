package dev.replicheck.runtime.internal.wire;

/**
 * Who makes a call: a player or a worker.
 *
 * @param boot tells apart the processes that have had this name, since each numbers its calls from 1
 */
public record Caller(String name, boolean player, long boot) {}
