package dev.replicheck.testkit.internal.call;

import dev.replicheck.runtime.internal.probe.DeclaredRpc;
import dev.replicheck.runtime.internal.probe.DeclaredRpc.Cap;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * I8 for the caps of one entity's RPCs. A worker's clock may run at half or twice the speed, so there is that leeway. And
 * the winner of a handover cannot know how long that took, so it may hold a call against the cap for that much longer.
 */
public final class CallCaps {
    private record Counted(long line, long at, long frozenBefore) {}

    /** By player and RPC, the last runs: as many as the cap allows. */
    private final Map<List<String>, Deque<Counted>> lastRuns = new HashMap<>(0);

    private long frozenNanos;
    private long frozenSince = -1;

    public void shipping(long now) {
        frozenSince = frozenSince < 0 ? now : frozenSince;
    }

    public void handedOver(long now) {
        frozenNanos += frozenSince < 0 ? 0 : now - frozenSince;
        frozenSince = -1;
    }

    /** Counts a player's run, and returns whether it passes the cap. */
    public boolean isTooSoon(String player, DeclaredRpc rpc, long line, long now) {
        Cap cap = rpc.cap();
        if (cap == null) {
            return false;
        }
        Deque<Counted> runs = lastRuns.computeIfAbsent(List.of(player, rpc.name()), unused -> new ArrayDeque<>());
        runs.add(new Counted(line, now, frozenNanos));
        Counted displaced = runs.size() > cap.calls() ? runs.remove() : null;
        return displaced != null && displaced.line == line && now - displaced.at < cap.periodNanos() / 2;
    }

    /** Whether the cap can have been used up at some time since then. */
    public boolean mayHaveBeenReached(String player, DeclaredRpc rpc, long since) {
        Cap cap = rpc.cap();
        Deque<Counted> runs = lastRuns.get(List.of(player, rpc.name()));
        return cap != null
                && runs != null
                && runs.size() >= cap.calls()
                && since - runs.element().at - (frozenNanos - runs.element().frozenBefore) <= 2 * cap.periodNanos();
    }
}
