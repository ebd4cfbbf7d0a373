package dev.replicheck.runtime.internal.worker;

import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.copies.Outbox;
import dev.replicheck.runtime.internal.link.Peer;
import dev.replicheck.runtime.internal.probe.Moments;
import dev.replicheck.runtime.internal.state.Replica;
import dev.replicheck.runtime.internal.state.RpcRoute;
import dev.replicheck.runtime.internal.state.RpcSlot;
import dev.replicheck.runtime.internal.wire.CallMessage.Call;
import dev.replicheck.runtime.internal.wire.CallMessage.Expel;
import dev.replicheck.runtime.internal.wire.CallMessage.Result;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.rpc.RpcOutcome;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Calls that reach a worker: it runs them, holds them while it cannot write, or forwards them. Callers repeat the rest. */
final class CallDesk {
    private static final int MAX_HOPS = 3;
    private static final int MAX_HELD = 4096;

    private record Answer(String origin, Message message) {}

    private final Worker worker;
    private final Map<EntityId, List<Call>> held = new LinkedHashMap<>();
    private final List<Answer> answers = new ArrayList<>();
    private int heldCount;

    CallDesk(Worker worker) {
        this.worker = worker;
    }

    /** Returns whether the call was run, held or sent on. */
    boolean dispatch(Call call) {
        if (worker.players.isFenced(call)) {
            return false;
        }
        Primary primary = worker.primaries.get(call.id());
        if (primary != null && primary.canWrite()) {
            run(primary, call);
            return true;
        }
        if (primary != null || worker.handovers.isUnderWay(call.id())) {
            return call.number() != 0 && hold(call);
        }
        return call.hops() < MAX_HOPS
                && Outbox.sendOn(
                        worker.upstream.routeTo(call.id()),
                        call.from(call.caller(), call.generation(), call.origin(), call.hops() + 1));
    }

    void release(EntityId id) {
        List<Call> calls = held.remove(id);
        if (calls != null) {
            heldCount -= calls.size();
            calls.forEach(this::dispatch);
        }
    }

    void releaseAll() {
        List.copyOf(held.keySet()).forEach(this::release);
    }

    /** Sends outcomes, which thus follow the writes that their calls made. */
    void sendResults() {
        for (Answer answer : answers) {
            Peer peer = worker.publisher.peerOf(answer.origin());
            if (peer != null && !peer.isCongested()) {
                peer.send(answer.message());
            }
        }
        answers.clear();
    }

    int heldCount() {
        return heldCount;
    }

    @Nullable
    String pendingWork() {
        return answers.isEmpty() ? null : "the next tick, to answer a call";
    }

    private boolean hold(Call call) {
        if (heldCount == MAX_HELD) {
            return false;
        }
        heldCount++;
        return held.computeIfAbsent(call.id(), absent -> new ArrayList<>()).add(call);
    }

    private void run(Primary primary, Call call) {
        Replica replica = primary.replica;
        boolean reliable = call.number() != 0;
        if (call.line() != replica.version().line()) {
            // It may have run on its own line, whose table of calls is lost.
            if (reliable && call.line() < replica.version().line()) {
                answer(call, RpcOutcome.UNKNOWN);
            }
            return;
        }
        RpcOutcome known = reliable ? primary.calls.outcomeOf(call) : null;
        if (known != null) {
            answer(call, known);
            return;
        }
        if (reliable && primary.calls.isEarly(call)) {
            return;
        }
        Runnable handler = admit(replica, call);
        if (reliable) {
            primary.calls.record(call, handler == null, worker.node.tick(), worker.node.game());
        }
        if (handler != null) {
            if (reliable) {
                replica.probe().ranCall(call.caller(), call.number(), call.rpc(), call.line());
            }
            worker.moment(Moments.RPC_RUN, replica.name());
            handler.run();
        }
        if (reliable) {
            answer(call, handler == null ? RpcOutcome.REFUSED : RpcOutcome.RAN);
        }
    }

    /** Returns the step that runs the call, or null if it is refused. */
    private @Nullable Runnable admit(Replica replica, Call call) {
        try {
            RpcSlot rpc = replica.rpc(call.rpc());
            if (rpc.route().target() != RpcRoute.Target.AUTHORITY || rpc.route().reliable() != (call.number() != 0)) {
                throw new MalformedDataException(rpc.name() + " cannot be called in this way");
            }
            if (rpc.route().allows(call.caller(), replica.owner())) {
                return rpc.stageOnAuthority(call.caller(), call.arguments());
            }
            replica.probe().refusedCall(call.caller(), call.rpc());
            return null;
        } catch (MalformedDataException e) {
            if (call.caller().player()) {
                String reason = Peer.printable("In a call to '" + replica.name() + "': " + e.getMessage());
                send(call.origin(), new Expel(call.caller().name(), call.generation(), reason));
            } else {
                worker.loop().failed("a call from " + call.caller().name(), e);
            }
            return null;
        }
    }

    private void answer(Call call, RpcOutcome outcome) {
        Result result = new Result(call.id(), call.caller(), call.number(), outcome);
        if (call.caller().equals(worker.node.caller())) {
            worker.node.outbox().onResult(result);
        } else {
            send(call.origin(), result);
        }
    }

    private void send(String origin, Message message) {
        answers.add(new Answer(origin, message));
        worker.node.ticker().request();
    }
}
