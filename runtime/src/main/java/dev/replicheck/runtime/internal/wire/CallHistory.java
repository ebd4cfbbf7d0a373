package dev.replicheck.runtime.internal.wire;

import java.util.List;

/** What an authority remembers of the calls to an entity, as a handover carries it. Clocks differ, so times are spans. */
public record CallHistory(List<CallsSeen> callers, List<RecentCalls> capped) {
    public static final CallHistory NONE = new CallHistory(List.of(), List.of());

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
