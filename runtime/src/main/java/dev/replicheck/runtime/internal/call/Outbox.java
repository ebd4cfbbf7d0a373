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
import dev.replicheck.runtime.internal.wire.Answer;
import dev.replicheck.runtime.internal.wire.CallMessage;
import dev.replicheck.runtime.internal.wire.CallMessage.Call;
import dev.replicheck.runtime.internal.wire.CallMessage.EarlierCall;
import dev.replicheck.runtime.internal.wire.CallMessage.Result;
import dev.replicheck.runtime.internal.wire.Caller;
import dev.replicheck.runtime.internal.wire.Wire;
import dev.replicheck.runtime.rpc.RpcCall;
import dev.replicheck.runtime.rpc.RpcReasons;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A node's calls to authorities. Each reliable one is repeated until it has an outcome, or its time is up.
 *
 * <p>An entity's calls must keep their order when it is handed over, and nothing says which entity's code made a call. So
 * a worker sends copies of all its open calls ahead of a transfer. The new worker adopts them: it repeats each under its
 * first caller's name and number, so that it still runs once, and holds its own later calls to that entity back until
 * they have ended. A queue therefore has turns, each of one caller's calls, and only its first turn is sent.
 */
public final class Outbox {
    private static final long RETRY_NANOS = Duration.ofMillis(500).toNanos();
    private static final long TIMEOUT_NANOS = Duration.ofSeconds(30).toNanos();
    // The first caller must have given up long before a later call may pass.
    private static final long ADOPTED_TIMEOUT_NANOS = 2 * TIMEOUT_NANOS;

    // With the time-out, well within the time for which an authority remembers a call.
    private static final long MOST_EXCUSED_NANOS = Duration.ofMinutes(5).toNanos();

    /** What an outbox needs of its node. */
    public interface Host {
        /** Sends a call on its way, and returns whether there was one. */
        boolean send(Call call);

        /** Runs game code now, or when the node next may. */
        void whenRunning(Runnable code);

        /** Hears that an entity may have gained its first open call, or lost its last. */
        default void needChanged(EntityId id) {}

        /** Finds the way to an entity that the node may hold no copy of, or else leads to {@link Outbox#onGone}. */
        default void lookFor(EntityId id) {}
    }

    private enum State {
        /** It has not left this node, so it cannot have run. */
        UNSENT,
        /** It may have run. */
        SENT,
        ENDED
    }

    /** What game code on this node made a call with, and waits on. */
    private record Made(Replica target, RpcField rpc, boolean isThroughDroppedCopy, CallHandle handle) {}

    private static final class OpenCall {
        final Call message;
        /** Null if it is adopted. */
        final @Nullable Made made;

        final long madeAt;
        final List<Peer> copiedTo = new ArrayList<>(0);
        State state = State.UNSENT;
        long turn;
        long sentAt;
        long excusedBefore;

        OpenCall(Call message, @Nullable Made made, long madeAt) {
            this.message = message;
            this.made = made;
            this.madeAt = madeAt;
        }
    }

    private final NodeLoop loop;
    private final Caller caller;
    private final Host host;
    private final Alarm retry;
    private final Map<EntityId, ArrayDeque<OpenCall>> queues = new LinkedHashMap<>();

    private long lastNumber;

    private long excusedNanos;
    private int size;
    private int adopted;
    private boolean closed;

    public Outbox(NodeLoop loop, Caller caller, Host host) {
        this.loop = loop;
        this.caller = caller;
        this.host = host;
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

    /** Makes a call. A worker can make one through a ghost that it has dropped, since it can fetch any entity. */
    public RpcCall call(Replica target, RpcField rpc, byte[] arguments) {
        if (target.isGone() && caller.player()) {
            return CallHandle.refused(RpcReasons.GONE);
        }
        if (!rpc.route().reliable()) {
            return host.send(message(target, rpc, arguments, 0))
                    ? CallHandle.ended(Answer.SENT)
                    : CallHandle.refused(RpcReasons.NOT_SENT);
        }
        if (closed || size == CallMessage.MAX_OPEN_CALLS) {
            return CallHandle.refused(RpcReasons.NOT_SENT);
        }
        Made made = new Made(target, rpc, target.isGone(), new CallHandle());
        size++;
        loop.probe().moment(Moments.RPC_CALL, target.name());
        add(new OpenCall(message(target, rpc, arguments, ++lastNumber), made, loop.now()));
        return made.handle;
    }

    /** Tells the worker that is about to be shipped an entity of the open calls that it does not know of yet. */
    public void copyTo(Peer successor) {
        for (ArrayDeque<OpenCall> queue : queues.values()) {
            for (OpenCall call : queue) {
                if (!call.copiedTo.contains(successor)) {
                    call.copiedTo.add(successor);
                    call.state = State.SENT;
                    successor.send(new EarlierCall(call.message, loop.now() - call.madeAt));
                }
            }
        }
    }

    public void adopt(EarlierCall earlier) {
        Call message = earlier.call();
        if (find(message.id(), message.caller(), message.number()) == null) {
            adopted++;
            add(new OpenCall(message, null, loop.now() - earlier.ageNanos()));
        }
    }

    public void onResult(Result result) {
        OpenCall call = find(result.id(), result.caller(), result.number());
        if (call != null) {
            end(call, result.answer());
        }
    }

    /** Sends an entity's open calls again, because there is a new way to its authority. */
    public void resend(EntityId id) {
        repeat(id, Long.MAX_VALUE);
    }

    public void resendAll() {
        new ArrayList<>(queues.keySet()).forEach(this::resend);
    }

    /** Ends the calls that were made through a copy that is going. Their actions run once it is gone. */
    public void abandon(EntityId id) {
        if (!hasOpenCalls(id)) {
            return;
        }
        List<OpenCall> calls = callsTo(id);
        calls.removeIf(call -> call.made == null || call.made.isThroughDroppedCopy);
        if (!calls.isEmpty()) {
            loop.event(() -> calls.forEach(call -> giveUp(call, RpcReasons.GONE)));
        }
    }

    /** Ends every call to an entity that the directory says is gone, unless this node has seen it since. */
    public void onGone(EntityId id) {
        callsTo(id).forEach(call -> giveUp(call, RpcReasons.GONE));
    }

    /** Does not count this much time against the open calls, since their outcomes may wait behind a state that is arriving. */
    public void excuse(long nanos) {
        excusedNanos += nanos;
    }

    /** Refuses reliable calls from now on, since the node will not be there to see them through. */
    public void close() {
        closed = true;
    }

    public boolean hasOpenCalls(EntityId id) {
        return queues.containsKey(id);
    }

    /** Returns whether game code on this node still waits for a call that it made by then. */
    public boolean hasOpenCallMadeBy(long nanos) {
        return size > 0
                && queues.values().stream()
                        .flatMap(ArrayDeque::stream)
                        .anyMatch(call -> call.made != null && call.madeAt <= nanos);
    }

    /** Returns how many calls of this node's own are open. */
    public int size() {
        return size;
    }

    public @Nullable String pendingWork() {
        if (queues.isEmpty()) {
            return null;
        }
        OpenCall oldest = queues.values().iterator().next().getFirst();
        return oldest.made == null
                ? "the outcome of a call of " + oldest.message.caller().name() + "'s to the entity "
                        + oldest.message.id()
                : "the outcome of " + oldest.made.rpc.name() + " on '" + oldest.made.target.name() + "'";
    }

    private Call message(Replica target, RpcField rpc, byte[] arguments, long number) {
        return new Call(
                target.id(), target.version().line(), rpc.id(), arguments, number, 0, 0, caller, 0, caller.name(), 0);
    }

    private @Nullable OpenCall find(EntityId id, Caller by, long number) {
        ArrayDeque<OpenCall> queue = queues.get(id);
        for (OpenCall call : queue == null ? List.<OpenCall>of() : queue) {
            if (call.message.number() == number && call.message.caller().equals(by)) {
                return call;
            }
            // This node's own numbers rise along a queue, so a repeated outcome costs no search.
            if (adopted == 0 && call.message.number() > number) {
                break;
            }
        }
        return null;
    }

    private void add(OpenCall call) {
        EntityId id = call.message.id();
        ArrayDeque<OpenCall> queue = queues.computeIfAbsent(id, absent -> new ArrayDeque<>(2));
        OpenCall last = queue.peekLast();
        call.excusedBefore = excusedNanos;
        call.turn = last == null ? 0 : last.turn + (last.message.caller().equals(call.message.caller()) ? 0 : 1);
        queue.add(call);
        transmit(call, last == null ? 0 : last.message.number(), queue.getFirst());
        if (call.state != State.ENDED) {
            retry.set(RETRY_NANOS);
            host.needChanged(id);
        }
    }

    /** Sends those of an entity's calls again that last went by then. */
    private void repeat(EntityId id, long sentBy) {
        long after = 0;
        for (OpenCall call : callsTo(id)) {
            if (call.state != State.ENDED && call.sentAt <= sentBy) {
                transmit(call, after, requireNonNull(queues.get(id)).getFirst());
            }
            after = call.state == State.ENDED ? after : call.message.number();
        }
    }

    private void transmit(OpenCall call, long after, OpenCall first) {
        if (first.turn != call.turn) {
            return;
        }
        // Only the first caller knows which answers it still waits for.
        long oldest = call.made == null ? 0 : first.message.number();
        call.sentAt = loop.now();
        if (!host.send(call.message.behind(after, oldest, caller.name()))) {
            if (call.made == null || call.made.isThroughDroppedCopy) {
                host.lookFor(call.message.id());
            }
        } else if (call.state == State.UNSENT) {
            // A call to this very node has ended by the time that sending it returns.
            call.state = State.SENT;
        }
    }

    private void retryAll() {
        long now = loop.now();
        for (EntityId id : new ArrayList<>(queues.keySet())) {
            for (OpenCall call : callsTo(id)) {
                long waited = now - call.madeAt - Math.min(MOST_EXCUSED_NANOS, excusedNanos - call.excusedBefore);
                if (waited >= (call.made == null ? ADOPTED_TIMEOUT_NANOS : TIMEOUT_NANOS) - RETRY_NANOS) {
                    giveUp(call, RpcReasons.NOT_SENT);
                }
            }
            repeat(id, now - RETRY_NANOS);
        }
        if (!queues.isEmpty()) {
            retry.set(RETRY_NANOS);
        }
    }

    private void giveUp(OpenCall call, String reasonIfUnsent) {
        end(call, call.state == State.SENT ? Answer.LOST : Answer.refused(reasonIfUnsent));
    }

    private void end(OpenCall call, Answer answer) {
        if (call.state == State.ENDED) {
            return;
        }
        EntityId id = call.message.id();
        call.state = State.ENDED;
        ArrayDeque<OpenCall> queue = requireNonNull(queues.get(id));
        boolean wasQueued = queue.remove(call);
        loop.check(wasQueued, "an open call is in its entity's queue", id);
        if (queue.isEmpty()) {
            queues.remove(id);
        } else if (queue.getFirst().turn > call.turn) {
            loop.event(() -> resend(id));
        }
        if (queues.isEmpty()) {
            retry.cancel();
        }
        if (call.made == null) {
            adopted--;
        } else {
            size--;
            for (Runnable action : call.made.handle.endLike(call.made.rpc.endedWith(answer))) {
                host.whenRunning(() -> loop.guard("an action on a call's outcome", action));
            }
        }
        host.needChanged(id);
    }

    private List<OpenCall> callsTo(EntityId id) {
        return hasOpenCalls(id) ? new ArrayList<>(queues.get(id)) : List.of();
    }
}
