package dev.replicheck.runtime.internal.wire;

import org.jspecify.annotations.Nullable;

/**
 * A reliable RPC from the authority.
 *
 * @param number counts the entity's events, across handovers, so that a receiver can drop repeats
 * @param toGhosts whether workers run it too
 * @param caller who made the call that this relays, or null
 */
public record RpcEvent(
        long number,
        long tick,
        int rpc,
        Viewers viewers,
        boolean toGhosts,
        @Nullable Caller caller,
        byte[] arguments) {}
