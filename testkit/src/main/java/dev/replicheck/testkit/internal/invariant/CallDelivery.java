package dev.replicheck.testkit.internal.invariant;

import static dev.replicheck.testkit.check.Invariant.RPC_DELIVERY;

import dev.replicheck.runtime.internal.wire.Caller;
import dev.replicheck.runtime.rpc.RpcOutcome;
import dev.replicheck.testkit.internal.ledger.Subject;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** I8 for calls to one entity's authority: at most once, in order, on their own line, and with a true outcome. */
public final class CallDelivery {
    /** Calls that ended without running are remembered, in case they run late, up to this many for each caller. */
    private static final int MOST_ENDED = 256;

    private static final class Call {
        final String rpc;
        final int line;
        boolean ran;

        @Nullable
        RpcOutcome outcome;

        Call(String rpc, int line) {
            this.rpc = rpc;
            this.line = line;
        }
    }

    private static final class Log {
        final Map<Long, Call> open = new HashMap<>();
        final TreeMap<Long, Call> ended = new TreeMap<>();
        long lastMade;
        long lastRan;
    }

    private final Subject subject;
    private final Map<Caller, Log> logs = new HashMap<>();

    public CallDelivery(Subject subject) {
        this.subject = subject;
    }

    public void called(Caller caller, long number, String rpc, int line) {
        Log log = logs.computeIfAbsent(caller, unused -> new Log());
        log.open.put(number, new Call(rpc, line));
        log.lastMade = number;
    }

    public void ran(String node, Caller caller, long number, String rpc, int line) {
        Log log = logs.get(caller);
        if (log == null) {
            // A test's own client may put calls on the wire without a runtime that reports them.
            return;
        }
        Call call = log.open.containsKey(number) ? log.open.get(number) : log.ended.get(number);
        String what = node + " ran " + describe(caller, number, rpc);
        if (number > log.lastMade) {
            report(node, what + ", which was never made");
        } else if (number <= log.lastRan) {
            report(node, what + (number == log.lastRan ? " a second time" : " after call " + log.lastRan));
        } else if (call != null && call.line < line) {
            report(node, what + " on line " + line + ", though it was made on line " + call.line);
        } else if (call != null && call.outcome == RpcOutcome.REFUSED) {
            report(node, what + ", after the caller was told that it was refused");
        }
        if (call != null) {
            call.ran = true;
        }
        log.lastRan = Math.max(log.lastRan, number);
        log.ended.headMap(number, true).clear();
    }

    public void ended(Caller caller, long number, RpcOutcome outcome) {
        Log log = logs.computeIfAbsent(caller, unused -> new Log());
        Call call = log.open.remove(number);
        if (call == null) {
            report(caller.name(), describe(caller, number, "an RPC") + " got a second outcome, " + outcome);
        } else if (outcome != RpcOutcome.UNKNOWN && call.ran != (outcome == RpcOutcome.RAN)) {
            String truth = call.ran ? "it ran" : "it never ran";
            report(caller.name(), describe(caller, number, call.rpc) + " ended as " + outcome + ", but " + truth);
        } else if (number > log.lastRan) {
            call.outcome = outcome;
            log.ended.put(number, call);
            if (log.ended.size() > MOST_ENDED) {
                log.ended.pollFirstEntry();
            }
        }
    }

    /** The caller's process is long gone. */
    public void forget(Caller caller) {
        logs.remove(caller);
    }

    private String describe(Caller caller, long number, String rpc) {
        return caller.name() + "'s call " + number + " of " + rpc + " on " + subject.name();
    }

    private void report(String node, String problem) {
        subject.report(RPC_DELIVERY, node, List.of(), problem);
    }
}
