package dev.replicheck.testkit.internal.watch;

import static dev.replicheck.testkit.check.Invariant.NO_LEAKS;
import static dev.replicheck.testkit.check.Invariant.SESSIONS;

import dev.replicheck.testkit.internal.invariant.Ledger;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/** What is checked of the nodes once a healed cluster has settled: I11 and I14. The network itself counts buffers. */
final class LastChecks {
    private static final int RUNTIME_ROWS_EACH = 2;
    private static final int GAME_ROWS_EACH = 64;
    private static final String ROW_PER_COPY = "holdings";
    private static final List<String> FILLED_BY_GAME_CODE = List.of("timers", "listeners", "bus handlers");

    /** While the world moves, these grow with its rate of calls and its lag. Settling has seen the calls end. */
    private static final List<String> UNDER_WAY = List.of("open calls", "held calls", "durable contacts");

    private LastChecks() {}

    /** A node's tables, given as sizes by name, have no more rows than the entities and nodes can account for. */
    static void checkTables(
            Ledger ledger,
            String node,
            Map<String, Integer> census,
            long entities,
            long nodes,
            long clients,
            boolean isAtRest) {
        census.forEach((name, size) -> {
            int each = FILLED_BY_GAME_CODE.contains(name) ? GAME_ROWS_EACH : RUNTIME_ROWS_EACH;
            if ((isAtRest || !UNDER_WAY.contains(name))
                    && size > (name.equals(ROW_PER_COPY) ? entities * clients : each * (entities + nodes))) {
                String problem = node + " has " + size + " " + name + ", for only " + entities + " entities and "
                        + (name.equals(ROW_PER_COPY) ? clients + " clients" : nodes + " nodes");
                ledger.report(NO_LEAKS, problem);
            }
        });
    }

    /** Each worker knows the stored sessions, one looks after each player, and a leaver's entities have gone too. */
    static void checkSessions(ClusterWatch cluster, List<NodeWatch> nodes) {
        Set<String> stored = new TreeSet<>(cluster.sessions.players());
        Set<String> unassigned = new TreeSet<>(stored);
        Consumer<String> report = problem -> cluster.ledger.report(SESSIONS, problem);
        Set<String> unconnected = new TreeSet<>(stored);
        for (NodeWatch node : nodes) {
            for (NeedToKnow client : node.clients.values()) {
                if (client.isSynced && !unconnected.remove(client.player)) {
                    report.accept(node.name + " still serves a connection of " + client.player
                            + " that was replaced, or whose session has ended");
                }
            }
            if (node.worker != null
                    && !(stored.equals(node.players.keySet())
                            && List.copyOf(stored).equals(node.worker.players()))) {
                report.accept(node.name + " has heard of " + node.players.keySet() + " and lists "
                        + node.worker.players() + ", but the players are " + stored);
            }
            unassigned.removeIf(player -> node.players.getOrDefault(player, false));
            for (CopyWatch copy : node.copies.values()) {
                String owner = copy.owner();
                boolean goesWithOwner = copy.entity.id.isKeyed()
                        || ((copy.hasSeenOwner || node.leavers.contains(owner))
                                && !copy.view.isPersistent()
                                && !copy.entity.id.isStatic());
                if (goesWithOwner && copy.copy.isAuthority() && owner != null && !stored.contains(owner)) {
                    report.accept(copy.entity.name() + " has outlived the session of its owner, " + copy.owner());
                }
            }
        }
        unassigned.removeIf(cluster.sessions::isServed);
        if (!unassigned.isEmpty() && nodes.stream().anyMatch(NodeWatch::isWorker)) {
            report.accept("no worker was told to look after " + unassigned);
        }
    }
}
