package dev.replicheck.runtime.internal.call;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.link.Peer;
import dev.replicheck.runtime.internal.node.Alarm;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.probe.Moments;
import dev.replicheck.runtime.internal.state.CallHandle;
import dev.replicheck.runtime.internal.state.Replica;
import dev.replicheck.runtime.internal.state.RpcField;
import dev.replicheck.runtime.internal.wire.CallMessage;
import dev.replicheck.runtime.internal.wire.CallMessage.Call;
import dev.replicheck.runtime.internal.wire.CallMessage.Result;
import dev.replicheck.runtime.internal.wire.Caller;
import dev.replicheck.runtime.internal.wire.Wire;
import dev.replicheck.runtime.rpc.RpcCall;
import dev.replicheck.runtime.rpc.RpcOutcome;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A node's calls to authorities. Each reliable one is repeated until it has an outcome, or its time is up. */
public final class Outbox {
    private static final long RETRY_NANOS = Duration.ofMillis(500).toNanos();
    private static final long TIMEOUT_NANOS = Duration.ofSeconds(30).toNanos();

    private final NodeLoop loop;
    private final Caller caller;
    private final Predicate<Call> send;
    private final Executor gameCode;
    private final Consumer<EntityId> onChange;
    private final Alarm retry;
    private final Map<EntityId, NavigableMap<Long, OpenCall>> open = new LinkedHashMap<>();
    private long lastNumber;
    private int size;
    private boolean closed;

    private enum State {
        /** There has been no way to the authority yet, so it cannot have run. */
        UNSENT,
        /** It may have run. */
        SENT,
        ENDED
    }

    private static final class OpenCall {
        final Replica target;
        final RpcField rpc;
        final int line;
        final byte[] arguments;
        final long number;
        final long madeAt;
        final CallHandle handle = new CallHandle();
        State state = State.UNSENT;
        long sentAt;

        OpenCall(Replica target, RpcField rpc, byte[] arguments, long number, long madeAt) {
            this.target = target;
            this.rpc = rpc;
            this.line = target.version().line();
            this.arguments = arguments;
            this.number = number;
            this.madeAt = madeAt;
        }
    }

    /**
     * Creates an outbox.
     *
     * @param send sends a call on its way, and says whether there was one
     * @param gameCode runs what waits for an outcome, now or when the node next may
     * @param onChange hears that an entity may have gained its first open call, or lost its last
     */
    public Outbox(NodeLoop loop, Caller caller, Predicate<Call> send, Executor gameCode, Consumer<EntityId> onChange) {
        this.loop = loop;
        this.caller = caller;
        this.send = send;
        this.gameCode = gameCode;
        this.onChange = onChange;
        retry = new Alarm(loop, this::retryAll);
    }

    /** Sends a call on a connection, unless there is none or it is congested, and returns whether it did. */
    public static boolean sendOn(@Nullable Peer peer, Call call) {
        if (peer == null || peer.isCongested()) {
            return false;
        }
        if (call.number() == 0) {
            peer.sendUnreliably(Wire.frame(call));
        } else {
            peer.send(call);
        }
        return true;
    }

    public void onResult(Result result) {
        NavigableMap<Long, OpenCall> calls = open.get(result.id());
        OpenCall call = calls == null || !result.caller().equals(caller) ? null : calls.get(result.number());
        if (call != null) {
            end(call, result.outcome());
        }
    }

    /** Sends an entity's open calls again, because there is a new way to its authority. */
    public void resend(EntityId id) {
        callsTo(id).forEach(this::transmit);
    }

    public void resendAll() {
        List.copyOf(open.keySet()).forEach(this::resend);
    }

    public @Nullable String pendingWork() {
        if (open.isEmpty()) {
            return null;
        }
        OpenCall oldest = open.values().iterator().next().firstEntry().getValue();
        return "the outcome of " + oldest.rpc.name() + " on '" + oldest.target.name() + "'";
    }

    public RpcCall call(Replica target, RpcField rpc, byte[] arguments) {
        if (!rpc.route().reliable()) {
            boolean sent = send.test(message(new OpenCall(target, rpc, arguments, 0, 0), 0, 0));
            return CallHandle.ended(sent ? RpcOutcome.UNKNOWN : RpcOutcome.REFUSED);
        }
        if (closed || size == CallMessage.MAX_OPEN_CALLS) {
            return CallHandle.ended(RpcOutcome.REFUSED);
        }
        OpenCall call = new OpenCall(target, rpc, arguments, ++lastNumber, loop.now());
        open.computeIfAbsent(target.id(), absent -> new TreeMap<>()).put(call.number, call);
        size++;
        loop.probe().moment(Moments.RPC_CALL, target.name());
        transmit(call);
        if (call.state != State.ENDED) {
            retry.set(RETRY_NANOS);
            onChange.accept(target.id());
        }
        return call.handle;
    }

    /** Ends the calls to an entity that this node no longer holds. Their actions run once the copy is gone. */
    public void abandon(EntityId id) {
        List<OpenCall> calls = callsTo(id);
        if (!calls.isEmpty()) {
            loop.event(() -> calls.forEach(this::giveUp));
        }
    }

    /** Refuses reliable calls from now on, since the node will not be there to see them through. */
    public void close() {
        closed = true;
    }

    public boolean hasOpenCalls(EntityId id) {
        return open.containsKey(id);
    }

    public boolean hasOpenCallMadeBy(long nanos) {
        return open.values().stream().anyMatch(calls -> calls.firstEntry().getValue().madeAt <= nanos);
    }

    public int size() {
        return size;
    }

    private void transmit(OpenCall call) {
        if (call.state == State.ENDED) {
            return;
        }
        NavigableMap<Long, OpenCall> calls = requireNonNull(open.get(call.target.id()));
        Long previous = calls.lowerKey(call.number);
        call.sentAt = loop.now();
        // A call to this very node has ended by the time that sending it returns.
        if (send.test(message(call, previous == null ? 0 : previous, calls.firstKey())) && call.state == State.UNSENT) {
            call.state = State.SENT;
        }
    }

    private Call message(OpenCall call, long after, long oldest) {
        return new Call(
                call.target.id(),
                call.line,
                call.rpc.id(),
                call.arguments,
                call.number,
                after,
                oldest,
                caller,
                0,
                caller.name(),
                0);
    }

    private void retryAll() {
        long now = loop.now();
        for (EntityId id : List.copyOf(open.keySet())) {
            for (OpenCall call : callsTo(id)) {
                if (now - call.madeAt >= TIMEOUT_NANOS - RETRY_NANOS) {
                    giveUp(call);
                } else if (now - call.sentAt >= RETRY_NANOS) {
                    transmit(call);
                }
            }
        }
        if (!open.isEmpty()) {
            retry.set(RETRY_NANOS);
        }
    }

    private void giveUp(OpenCall call) {
        end(call, call.state == State.SENT ? RpcOutcome.UNKNOWN : RpcOutcome.REFUSED);
    }

    private void end(OpenCall call, RpcOutcome outcome) {
        EntityId id = call.target.id();
        if (call.state == State.ENDED) {
            return;
        }
        call.state = State.ENDED;
        NavigableMap<Long, OpenCall> calls = requireNonNull(open.get(id));
        calls.remove(call.number);
        size--;
        if (calls.isEmpty()) {
            open.remove(id);
        }
        if (open.isEmpty()) {
            retry.cancel();
        }
        call.handle.end(outcome, action -> gameCode.execute(() -> loop.guard("an action on a call's outcome", action)));
        onChange.accept(id);
    }

    private List<OpenCall> callsTo(EntityId id) {
        NavigableMap<Long, OpenCall> calls = open.get(id);
        return calls == null ? List.of() : List.copyOf(calls.values());
    }
}
