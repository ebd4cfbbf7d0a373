package dev.replicheck.testkit.internal.invariant;

import static dev.replicheck.testkit.check.Invariant.NO_LEAKS;

import dev.replicheck.testkit.internal.ledger.Breach;
import dev.replicheck.testkit.internal.ledger.Copy;
import dev.replicheck.testkit.internal.ledger.Ledger;
import java.util.List;
import java.util.Map;

/** I11: listeners, timers, queues and tables do not outlive their use. The network itself counts buffers. */
public final class NoLeaks {
    private static final int RUNTIME_ROWS_EACH = 2;
    private static final int GAME_ROWS_EACH = 64;
    private static final String ROW_PER_COPY = "holdings";
    private static final List<String> FILLED_BY_GAME_CODE = List.of("timers", "listeners", "bus handlers");

    private NoLeaks() {}

    /** Follows one copy's listeners from tenure to tenure. Some may stay once, since they can be set up lazily. */
    public static final class Listeners {
        private int beforeHooks;
        private int afterHooks;
        private int tenuresThatLeft;

        /** The copy gained authority, and no hook has run yet. */
        public void gained(Copy copy, int count) {
            boolean stayed = afterHooks > beforeHooks && count >= afterHooks;
            tenuresThatLeft = stayed ? tenuresThatLeft + 1 : 0;
            beforeHooks = count;
            afterHooks = count;
            if (tenuresThatLeft >= 2) {
                String problem = copy.subject().name() + " gets more listeners each time " + copy.node()
                        + " gains authority, and has " + count + " now. Cancel them in onLostAuthority";
                copy.subject().report(NO_LEAKS, copy.node(), List.of(), problem);
            }
        }

        /** The hooks of that gain have run. */
        public void hooksRan(int count) {
            afterHooks = count;
        }
    }

    /** A node that has stopped must leave no timer behind. */
    public static void checkStopped(Ledger ledger, String node, int timers) {
        if (timers > 0) {
            report(ledger, node + " has stopped, and still has " + timers + (timers == 1 ? " timer" : " timers"));
        }
    }

    /** A node's tables, given as sizes by name, have no more rows than the entities and nodes can account for. */
    public static void checkSettled(
            Ledger ledger, String node, Map<String, Integer> census, long entities, long nodes) {
        census.forEach((name, size) -> {
            int each = FILLED_BY_GAME_CODE.contains(name) ? GAME_ROWS_EACH : RUNTIME_ROWS_EACH;
            long most = name.equals(ROW_PER_COPY) ? entities * nodes : each * (entities + nodes);
            if (size > most) {
                report(
                        ledger,
                        node + " has " + size + " " + name + ", for only " + entities + " entities and " + nodes
                                + " nodes");
            }
        });
    }

    private static void report(Ledger ledger, String problem) {
        ledger.report(new Breach(NO_LEAKS, problem, null));
    }
}
