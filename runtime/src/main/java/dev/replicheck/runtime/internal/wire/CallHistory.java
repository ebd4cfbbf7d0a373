package dev.replicheck.runtime.internal.wire;

import java.util.List;

/**
 * What an authority remembers of an entity's calls, as a handover carries it. Clocks differ, so times are spans.
 *
 * @param durable as its record would hold them
 */
public record CallHistory(List<CallsSeen> callers, List<RecentCalls> capped, byte[] durable) {
    /**
     * How far one caller's calls have been handled.
     *
     * @param answers those that it may ask for again
     * @param silentNanos the time since its last call
     */
    public record CallsSeen(Caller caller, long last, List<Answer.Numbered> answers, long silentNanos) {}

    /** For how much longer each of a player's calls counts against an RPC's cap. */
    public record RecentCalls(String player, String rpc, List<Long> nanosLeft) {}
}
