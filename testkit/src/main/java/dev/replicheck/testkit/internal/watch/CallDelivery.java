package dev.replicheck.testkit.internal.watch;

import static dev.replicheck.testkit.check.Invariant.RPC_DELIVERY;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.ClientNode;
import dev.replicheck.runtime.internal.codec.ValueType;
import dev.replicheck.runtime.internal.wire.Caller;
import dev.replicheck.runtime.rpc.RpcCall;
import dev.replicheck.runtime.rpc.RpcOutcome;
import dev.replicheck.testkit.internal.invariant.Ledger;
import dev.replicheck.testkit.internal.run.Coverage;
import dev.replicheck.testkit.internal.run.Gauge;
import dev.replicheck.testkit.internal.run.Gauges;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * I8 for calls to one entity's authority: only by those who may, at most once, in order, on their own line, and with a
 * true outcome.
 *
 * <p>A handler cannot tell equal calls apart, so neither does this. It asks whether a caller's runs can be matched, in
 * order, to its calls: every call that ended as RAN to a run before that, and none that was REFUSED to any. It goes
 * through the calls with the set of how many runs those so far can account for, and forgets a call once its part in
 * that is settled.
 */
final class CallDelivery {
    /** The runtime gives up after 30 s, to within the time between its retries. */
    private static final Duration TIME_OUT = Duration.ofSeconds(29);

    /** A call is repeated many times within this. */
    private static final Duration AMPLE_TIME = Duration.ofSeconds(15);

    private static final int MOST_OPEN_CALLS = 10_000;

    private record Handled(Invocation invocation, long line) {}

    private static final class Made {
        final Handled asRun;

        /** Its run, if it has one, is among the caller's runs from this number on. */
        final long firstRun;

        final long madeAt;
        long endOfRuns = Long.MAX_VALUE;

        @Nullable
        RpcOutcome outcome;

        Made(Handled asRun, long firstRun, long madeAt) {
            this.asRun = asRun;
            this.firstRun = firstRun;
            this.madeAt = madeAt;
        }
    }

    private final class Log {
        final Deque<Made> calls = new ArrayDeque<>();
        final List<Handled> runs = new ArrayList<>();

        /** How many of the runs the forgotten calls can account for. */
        BitSet accounted = BitSet.valueOf(new long[] {1});

        long forgottenRuns;
        int callsThatRan;
        int sinceChecked;

        boolean fits(Made call, int run) {
            long number = forgottenRuns + run;
            return run < runs.size()
                    && number >= call.firstRun
                    && number < call.endOfRuns
                    && call.outcome != RpcOutcome.REFUSED
                    && runs.get(run).equals(call.asRun);
        }

        BitSet after(Made call, BitSet before) {
            BitSet after = call.outcome == RpcOutcome.RAN ? new BitSet() : (BitSet) before.clone();
            for (int run = before.nextSetBit(0); run >= 0; run = before.nextSetBit(run + 1)) {
                if (fits(call, run)) {
                    after.set(run + 1);
                }
            }
            return after;
        }

        /** An unknown call may still run, until a later one has or it is too old to be under way. */
        boolean isSettled(Made call) {
            return call.outcome != null
                    && (call.outcome != RpcOutcome.UNKNOWN
                            || callsThatRan > 0
                            || now() - call.madeAt > Ledger.MEMORY_NANOS);
        }

        /** Says what cannot be matched, or returns null. */
        @Nullable
        String flaw() {
            while (!calls.isEmpty() && isSettled(calls.element())) {
                Made call = calls.remove();
                callsThatRan -= call.outcome == RpcOutcome.RAN ? 1 : 0;
                BitSet next = after(call, accounted);
                if (next.isEmpty()) {
                    return call.asRun.invocation() + " ended as RAN, but it did not run in its turn";
                }
                runs.subList(0, next.nextSetBit(0)).clear();
                forgottenRuns += next.nextSetBit(0);
                accounted = next.get(next.nextSetBit(0), next.length());
            }
            // A pass costs a step for each run, so a burst is looked at less often. The last outcome always gets one.
            if (!calls.isEmpty() && ++sinceChecked < runs.size() / 8) {
                return null;
            }
            sinceChecked = 0;
            BitSet possible = accounted;
            int matched = possible.length() - 1;
            int mustRun = callsThatRan;
            for (Made call : calls) {
                if (mustRun > 0) {
                    mustRun -= call.outcome == RpcOutcome.RAN ? 1 : 0;
                    possible = after(call, possible);
                    matched = possible.length() - 1;
                    if (matched < 0) {
                        return call.asRun.invocation() + " ended as RAN, but it did not run in its turn";
                    }
                } else if (matched == runs.size()) {
                    break;
                } else if (fits(call, matched)) {
                    matched++;
                }
            }
            return matched == runs.size()
                    ? null
                    : runs.get(matched).invocation() + " ran on line "
                            + runs.get(matched).line()
                            + " with no such call left to run there: twice, out of order, or though it was refused";
        }
    }

    private final EntityWatch entity;
    private final Map<Caller, Log> logs = new HashMap<>(0);

    CallDelivery(EntityWatch entity) {
        this.entity = entity;
    }

    /** Makes a call of game code's, and follows it to its outcome. */
    RpcCall make(CopyWatch from, Invocation invocation, Supplier<RpcCall> send) {
        Caller caller = from.view.caller();
        if (!invocation.rpc().reliable()) {
            entity.events.sentUnreliably(invocation, caller.name());
            noteIfForbidden(from, invocation);
            return send.get();
        }
        Log log = logs.computeIfAbsent(caller, unused -> new Log());
        Made made = new Made(
                new Handled(invocation, from.view.version().line()), log.forgottenRuns + log.runs.size(), now());
        Duration madeAt = from.view.node().now();
        boolean wasAllowed = mayCall(caller, invocation, from);
        log.calls.add(made);
        count(Coverage.Kind.CALLED, invocation);
        RpcCall call;
        try {
            call = send.get();
        } catch (RuntimeException e) {
            made.outcome = RpcOutcome.REFUSED;
            throw e;
        }
        boolean isOverloaded = from.node.openCalls.size() >= MOST_OPEN_CALLS;
        from.node.openCalls.add(call);
        call.onOutcome(outcome -> {
            from.node.openCalls.remove(call);
            Gauges gauges = entity.cluster.ledger.run.gauges();
            if (gauges.isOn()) {
                gauges.event(
                        Gauge.Family.EVENTS.about("calls"), invocation.rpc().name() + " " + outcome, entity.name());
            }
            boolean isExcused = isOverloaded
                    || from.copy.isGone()
                    || (from.view.node().now().minus(madeAt).compareTo(TIME_OUT) >= 0
                            && !wasAnswerable(from, made, log));
            ended(from, made, outcome, isExcused, wasAllowed);
            check(from.node.name, caller, log);
        });
        return call;
    }

    void ran(CopyWatch authority, Caller caller, Invocation invocation) {
        String node = authority.node.name;
        if (!mayCall(caller, invocation, authority)) {
            report(node, caller, invocation + " ran on " + node + ", though " + caller.name() + " may not make it");
        } else if (!authority.view.canWrite()) {
            report(node, caller, invocation + " ran on " + node + ", which could not write");
        }
        if (!invocation.rpc().reliable()) {
            entity.events.ranUnreliably(invocation, caller.name(), node, "the authority");
            return;
        }
        Log log = logs.computeIfAbsent(caller, unused -> new Log());
        count(Coverage.Kind.RAN, invocation);
        log.runs.add(new Handled(invocation, authority.view.version().line()));
        check(node, caller, log);
    }

    /** The caller's process is long gone. */
    void forget(@Nullable Caller caller) {
        logs.remove(caller);
    }

    /** Whether there was no reason to time out: calls got through and nothing happened since, or the way has long been clear. */
    private boolean wasAnswerable(CopyWatch from, Made call, Log log) {
        ClusterWatch cluster = entity.cluster;
        if (log.forgottenRuns + log.runs.size() > call.firstRun && cluster.hasBeenCalmSince(call.madeAt)) {
            return true;
        }
        CopyWatch authority = entity.authority();
        return authority != null
                && authority.view.canWrite()
                && (!(from.view.node() instanceof ClientNode client) || client.isConnected())
                && cluster.hasBeenCalmSince(now() - AMPLE_TIME.toNanos())
                && cluster.isIdleBut(from.node);
    }

    private void ended(CopyWatch from, Made made, RpcOutcome outcome, boolean isExcused, boolean wasAllowed) {
        Caller caller = from.view.caller();
        Invocation invocation = made.asRun.invocation();
        if (entity.subject.isRecording()) {
            entity.note(from.node.name, "rpc", "its call of " + invocation.rpc().name() + " ended as " + outcome);
        }
        Log log = requireNonNull(logs.get(caller));
        boolean isOnItsLine = made.asRun.line() == entity.line;
        boolean isForbidden = !wasAllowed
                || (caller.player()
                        && invocation.rpc().clients() == Audience.OWNER
                        && entity.ownerChangedAt > made.madeAt - Ledger.MEMORY_NANOS);
        if (made.outcome != null) {
            report(from.node.name, caller, invocation + " got a second outcome, " + outcome);
        } else if (outcome == RpcOutcome.UNKNOWN && !isExcused && isOnItsLine) {
            report(from.node.name, caller, invocation + " ended as UNKNOWN with no crash, despawn or outage");
        } else if (outcome == RpcOutcome.REFUSED
                && !isExcused
                && !isForbidden
                && !from.node.isLeaving
                && invocation.rpc().arguments().stream().noneMatch(ValueType::custom)) {
            report(from.node.name, caller, invocation + " was refused, though " + caller.name() + " may make it");
        } else if (outcome == RpcOutcome.REFUSED) {
            noteIfForbidden(from, invocation);
        }
        CopyWatch authority = entity.authority();
        if (authority != null) {
            // Answering is work too, even if the handler writes nothing.
            authority.node.noteActivity();
        }
        made.outcome = outcome;
        if (outcome == RpcOutcome.RAN) {
            made.endOfRuns = log.forgottenRuns + log.runs.size();
            log.callsThatRan++;
        }
    }

    private void noteIfForbidden(CopyWatch from, Invocation invocation) {
        Caller caller = from.view.caller();
        if (!mayCall(caller, invocation, from)) {
            String rpc = invocation.rpc().name();
            count(Coverage.Kind.REFUSED, invocation);
            entity.subject.remark(
                    requireNonNullElse(entity.authority(), from).node.name,
                    "refused " + rpc + " on " + entity.name() + " to " + caller.name()
                            + ", who may not call it: see fromAnyClient()");
        }
    }

    private static boolean mayCall(Caller caller, Invocation invocation, CopyWatch copy) {
        return !caller.player() || Visibility.admits(invocation.rpc().clients(), caller.name(), copy.owner());
    }

    private void check(String node, Caller caller, Log log) {
        String flaw = entity.cluster.hasForgedFrames ? null : log.flaw();
        if (flaw != null) {
            report(node, caller, flaw);
        }
    }

    private void report(String node, Caller caller, String problem) {
        entity.report(RPC_DELIVERY, node, "on " + entity.name() + ", " + caller.name() + "'s call of " + problem);
    }

    private void count(Coverage.Kind kind, Invocation invocation) {
        entity.ledger.run.coverage().add(kind, invocation.rpc().name(), 1);
    }

    private long now() {
        return entity.ledger.world.now();
    }
}
