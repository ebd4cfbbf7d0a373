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
import dev.replicheck.runtime.rpc.RpcReasons;
import dev.replicheck.testkit.internal.call.CallCaps;
import dev.replicheck.testkit.internal.call.CallEnding;
import dev.replicheck.testkit.internal.call.CallLog;
import dev.replicheck.testkit.internal.call.CallLog.Handled;
import dev.replicheck.testkit.internal.call.CallLog.Made;
import dev.replicheck.testkit.internal.call.CallOrder;
import dev.replicheck.testkit.internal.call.Invocation;
import dev.replicheck.testkit.internal.invariant.RunChecks;
import dev.replicheck.testkit.internal.run.Coverage;
import dev.replicheck.testkit.internal.run.Gauge;
import dev.replicheck.testkit.internal.run.Gauges;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * I8 for calls to one entity's authority: only by those who may, at most once, in order, on their own line, and with a
 * true outcome. A {@link CallLog} matches each caller's calls to runs. An outcome that no run explains needs a cause.
 */
final class CallsToAuthority {
    /** The runtime gives up after 30 s, to within the time between its retries. */
    private static final Duration TIME_OUT = Duration.ofSeconds(29);

    /** A call is repeated many times within this. */
    private static final Duration AMPLE_TIME = Duration.ofSeconds(15);

    private static final int MOST_OPEN_CALLS = 10_000;

    /** Half of what an entity keeps of answers that may be asked for again. */
    private static final int ANSWER_BYTES_KEPT = 2 << 20;

    /** A reliable call, and how things stood on its node when it was made. */
    private final class Followed implements Consumer<RpcOutcome> {
        final CopyWatch from;
        final Caller caller;
        final CallLog log;
        final Made made;
        final Duration madeAtOnItsClock;
        final boolean wasAllowed;
        final boolean wasOverloaded;

        @Nullable
        RpcCall call;

        Followed(CopyWatch from, Invocation invocation) {
            this.from = from;
            caller = from.view.caller();
            log = logOf(caller);
            made = log.new Made(invocation, from.view.version().line(), now(), from.node.callClock.next());
            madeAtOnItsClock = from.view.node().now();
            wasAllowed = mayCall(caller, invocation, from);
            wasOverloaded = from.node.openCalls.size() >= MOST_OPEN_CALLS;
        }

        @Override
        public void accept(RpcOutcome outcome) {
            from.node.openCalls.remove(call);
            Invocation invocation = made.invocation;
            CallEnding told = CallEnding.told(invocation.rpc().answer(), requireNonNull(call));
            note(told);
            if (made.told != null) {
                report(from.node.name, caller, invocation + " got a second outcome, " + told);
                return;
            }
            if (!told.provesARun() && !hasCause(told) && !log.hasRun(made, told::describes)) {
                String needless = told.saysNothing() ? " with no crash, despawn or outage" : ", which is not so";
                report(from.node.name, caller, invocation + " ended as " + told + needless);
            } else if (told.outcome() == RpcOutcome.REFUSED) {
                noteIfForbidden(from, invocation);
            }
            log.ended(made, told);
            check(from.node.name, caller, log);
        }

        private boolean hasCause(CallEnding told) {
            if (told.saysNothing()) {
                return from.copy.isGone()
                        || made.line != entity.line
                        || hasTimedOutInAnOutage()
                        || answerBytes > ANSWER_BYTES_KEPT
                        || log.hasRun(made, told::hasOtherShapeThan);
            }
            return switch (requireNonNullElse(told.reason(), "")) {
                case RpcReasons.GONE -> from.copy.isGone() || entity.cluster.durableCalls.mayBeDespawning(entity.id);
                case RpcReasons.NOT_ALLOWED -> !wasAllowed || mayHaveLostOwnership();
                case RpcReasons.TOO_OFTEN -> caps.mayHaveBeenReached(caller.name(), made.invocation.rpc(), made.madeAt);
                case RpcReasons.NOT_SENT -> wasOverloaded || from.node.isLeaving || hasTimedOutInAnOutage();
                case RpcReasons.NOT_UNDERSTOOD ->
                    made.invocation.rpc().arguments().stream().anyMatch(ValueType::custom)
                            || !entity.isUnderstoodByEveryBuild(made.invocation);
                default -> false;
            };
        }

        private boolean mayHaveLostOwnership() {
            return caller.player()
                    && made.invocation.rpc().clients() == Audience.OWNER
                    && entity.ownerChangedAt > made.madeAt - RunChecks.MEMORY_NANOS;
        }

        private boolean hasTimedOutInAnOutage() {
            boolean gotThroughUndisturbed = log.hasRunSince(made) && entity.cluster.hasBeenCalmSince(made.madeAt);
            return from.view.node().now().minus(madeAtOnItsClock).compareTo(TIME_OUT) >= 0
                    && !gotThroughUndisturbed
                    && !hasLongBeenClear(from);
        }

        private void note(CallEnding told) {
            String rpc = made.invocation.rpc().name();
            Gauges gauges = entity.checks.run.gauges();
            if (gauges.isOn()) {
                gauges.event(Gauge.Family.EVENTS.about("calls"), rpc + " " + told.outcome(), entity.name());
            }
            if (entity.checked.isRecording()) {
                entity.note(from.node.name, "rpc", "its call of " + rpc + " ended as " + told);
            }
            CopyWatch authority = entity.authority();
            if (authority != null) {
                // Answering is work too, even if the handler writes nothing.
                authority.node.noteActivity();
            }
        }
    }

    private final EntityWatch entity;
    private final Map<Caller, CallLog> logs = new HashMap<>();
    private final CallOrder order = new CallOrder();
    private final CallCaps caps = new CallCaps();
    private Map<Caller, CallOrder.Progress> calledBeforeShipping = Map.of();
    private int shippedEpoch;
    private long answerBytes;

    CallsToAuthority(EntityWatch entity) {
        this.entity = entity;
    }

    /** Whether someone may make a call, as far as one copy knows the owner. */
    static boolean mayCall(Caller caller, Invocation call, CopyWatch copy) {
        return !caller.player() || FieldAudiences.admits(call.rpc().clients(), caller.name(), copy.owner());
    }

    /** Makes a call of game code's, and follows it to its outcome. */
    RpcCall make(CopyWatch from, Invocation invocation, Supplier<RpcCall> send) {
        if (!invocation.rpc().reliable()) {
            entity.cluster.unreliableCalls.countSend(
                    entity, invocation, from.view.caller().name());
            noteIfForbidden(from, invocation);
            return send.get();
        }
        Followed followed = new Followed(from, invocation);
        count(Coverage.Kind.CALLED, invocation);
        RpcCall call;
        try {
            call = send.get();
        } catch (RuntimeException e) {
            followed.log.ended(followed.made, CallEnding.refused(RpcReasons.NOT_SENT));
            throw e;
        }
        from.node.openCalls.add(call);
        followed.call = call;
        call.onOutcome(followed);
        return call;
    }

    /** A handler is about to run. Returns what is to hear how it ends. */
    Consumer<CallEnding> running(CopyWatch authority, Caller caller, Invocation invocation) {
        String node = authority.node.name;
        long line = authority.view.version().line();
        if (!mayCall(caller, invocation, authority)) {
            report(node, caller, invocation + " ran on " + node + ", though " + caller.name() + " may not make it");
        } else if (!authority.view.canWrite()) {
            report(node, caller, invocation + " ran on " + node + ", which could not write");
        } else if (caller.player() && caps.isTooSoon(caller.name(), invocation.rpc(), line, now())) {
            report(node, caller, invocation + " ran on " + node + " more often than its cap allows");
        }
        if (!invocation.rpc().reliable()) {
            entity.cluster.unreliableCalls.countRun(entity, invocation, caller.name(), node, "the authority");
            return ending -> {};
        }
        CallLog log = logOf(caller);
        count(Coverage.Kind.RAN, invocation);
        if (!caller.player() && order.isLate(caller, log, invocation, now())) {
            report(node, caller, invocation + " ran behind a call that was made after it, beyond a handover");
        }
        Handled run = log.ran(invocation, line);
        check(node, caller, log);
        return ending -> {
            run.ending = ending;
            answerBytes += ending.bytes();
        };
    }

    /** This entity is leaving a worker, whose calls so far thus come before those of the next. */
    void shipping(CopyWatch authority) {
        if (authority.view.version().epoch() >= shippedEpoch) {
            shippedEpoch = authority.view.version().epoch();
            caps.shipping(now());
            calledBeforeShipping = authority.node.callClock.read(authority.view.caller(), now());
        }
    }

    void handedOver(CopyWatch winner) {
        caps.handedOver(now());
        winner.node.callClock.follow(calledBeforeShipping, now());
    }

    /** The caller's process is long gone. */
    void forget(@Nullable Caller caller) {
        logs.remove(caller);
    }

    /** Whether nothing has been in the way of this node's calls for many repeats. */
    private boolean hasLongBeenClear(CopyWatch from) {
        CopyWatch authority = entity.authority();
        return authority != null
                && authority.view.canWrite()
                && (!(from.view.node() instanceof ClientNode client) || client.isConnected())
                && entity.cluster.hasBeenCalmSince(now() - AMPLE_TIME.toNanos())
                && entity.cluster.isIdleBut(from.node);
    }

    private CallLog logOf(Caller caller) {
        return logs.computeIfAbsent(caller, unused -> new CallLog());
    }

    private void noteIfForbidden(CopyWatch from, Invocation invocation) {
        Caller caller = from.view.caller();
        if (!mayCall(caller, invocation, from)) {
            String rpc = invocation.rpc().name();
            count(Coverage.Kind.REFUSED, invocation);
            entity.checked.remark(
                    requireNonNullElse(entity.authority(), from).node.name,
                    "refused " + rpc + " on " + entity.name() + " to " + caller.name()
                            + ", who may not call it: see fromAnyClient()");
        }
    }

    private void check(String node, Caller caller, CallLog log) {
        String flaw = entity.cluster.hasForgedFrames ? null : log.flaw(now());
        if (flaw != null) {
            report(node, caller, flaw);
        }
    }

    private void report(String node, Caller caller, String problem) {
        entity.report(RPC_DELIVERY, node, "on " + entity.name() + ", " + caller.name() + "'s call of " + problem);
    }

    private void count(Coverage.Kind kind, Invocation invocation) {
        entity.checks.run.coverage().add(kind, invocation.rpc().name(), 1);
    }

    private long now() {
        return entity.checks.world.now();
    }
}
