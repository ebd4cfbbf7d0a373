package dev.replicheck.runtime.internal.gateway;

import dev.replicheck.runtime.internal.link.Allowance;
import dev.replicheck.runtime.internal.node.NodeLoop;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;

/** Each player's allowances. They outlive a connection until they are full again, so that reconnecting gains nothing. */
final class Quotas {
    // Each costs a write to the store, news to every server and the client's whole view.
    private static final int CONNECTIONS_PER_SECOND = 10;

    private record Allowances(Allowance calls, Allowance repeats, Allowance connections) {
        boolean areFull() {
            return calls.isFull() && repeats.isFull() && connections.isFull();
        }
    }

    private final NodeLoop loop;
    private final int callsPerSecond;
    private final Map<String, Allowances> players = new LinkedHashMap<>();

    Quotas(NodeLoop loop, int callsPerSecond) {
        this.loop = loop;
        this.callsPerSecond = callsPerSecond;
    }

    boolean mayConnect(String player) {
        Allowances known = players.get(player);
        return known == null || known.connections().spend(0) == 0;
    }

    /** Counts a connection only once it is admitted, so that nobody can use up another's allowance. */
    Quota admit(String player) {
        Allowances own = players.computeIfAbsent(
                player,
                absent -> new Allowances(
                        new Allowance(loop, callsPerSecond),
                        new Allowance(loop, callsPerSecond),
                        new Allowance(loop, CONNECTIONS_PER_SECOND)));
        own.connections().spend(1);
        return new Quota(loop, own.calls(), own.repeats());
    }

    void forgetRested(Predicate<String> isConnected) {
        players.entrySet()
                .removeIf(entry ->
                        !isConnected.test(entry.getKey()) && entry.getValue().areFull());
    }
}
