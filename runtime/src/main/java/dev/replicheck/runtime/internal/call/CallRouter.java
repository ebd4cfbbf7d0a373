package dev.replicheck.runtime.internal.call;

import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.authority.CallTable;
import dev.replicheck.runtime.internal.authority.Primaries;
import dev.replicheck.runtime.internal.authority.Primary;
import dev.replicheck.runtime.internal.codec.UntranslatableException;
import dev.replicheck.runtime.internal.link.Peer;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.node.Ticker;
import dev.replicheck.runtime.internal.probe.DeclaredRpc.Cap;
import dev.replicheck.runtime.internal.probe.Moments;
import dev.replicheck.runtime.internal.state.Replica;
import dev.replicheck.runtime.internal.state.RpcField;
import dev.replicheck.runtime.internal.state.RpcRoute;
import dev.replicheck.runtime.internal.wire.Answer;
import dev.replicheck.runtime.internal.wire.CallMessage.Call;
import dev.replicheck.runtime.internal.wire.CallMessage.Expel;
import dev.replicheck.runtime.internal.wire.CallMessage.Result;
import dev.replicheck.runtime.internal.wire.Caller;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.rpc.RpcReasons;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Calls that reach a worker. It runs them, holds them while it cannot write, or forwards them; the rest it drops, since
 * callers repeat.
 *
 * <p>A reliable call runs exactly once and in order because the entity's {@link CallTable} goes wherever the entity does.
 * A repeat is answered from that table, and a call waits for the one that it names as its predecessor. The table does not
 * survive a restore, so a call runs only on the line that its caller saw.
 */
public final class CallRouter {
    private static final int MAX_HOPS = 3;
    private static final int MAX_HELD = 4096;

    /** What a router asks of the other protocols. */
    public interface Routes {
        /** Returns whether a call came on a connection that has been replaced, or in a session that has ended. */
        boolean isFenced(Call call);

        /** Returns whether a handover may be about to bring the entity here. */
        boolean isArriving(EntityId id);

        @Nullable
        Peer toAuthority(EntityId id);

        /** Returns the connection of the gateway or worker that takes a call's outcome, ready for that to follow its writes. */
        @Nullable
        Peer toOrigin(String name, Message outcome);

        /** Takes the outcome of a call that this worker sent. */
        void onOwnResult(Result result);
    }

    private record Outgoing(String origin, Message message) {}

    private final NodeLoop loop;
    private final Ticker ticker;
    private final Primaries primaries;
    private final Routes routes;
    private final Map<EntityId, List<Call>> held = new LinkedHashMap<>();
    private final List<Outgoing> answers = new ArrayList<>();
    private int heldCount;

    public CallRouter(NodeLoop loop, Ticker ticker, Primaries primaries, Routes routes) {
        this.loop = loop;
        this.ticker = ticker;
        this.primaries = primaries;
        this.routes = routes;
    }

    /** Returns whether the call was run, held or sent on. */
    public boolean dispatch(Call call) {
        if (routes.isFenced(call)) {
            return false;
        }
        Primary primary = primaries.get(call.id());
        if (primary != null && primary.canWrite()) {
            run(primary, call);
            return true;
        }
        if (primary != null || routes.isArriving(call.id())) {
            return call.number() != 0 && hold(call);
        }
        return call.hops() < MAX_HOPS
                && Outbox.sendOn(
                        routes.toAuthority(call.id()),
                        call.from(call.caller(), call.generation(), call.origin(), call.hops() + 1));
    }

    /** Dispatches the calls that were held for an entity, now that its handover is decided. */
    public void release(EntityId id) {
        List<Call> calls = held.remove(id);
        if (calls != null) {
            heldCount -= calls.size();
            calls.forEach(this::dispatch);
        }
    }

    public void releaseAll() {
        List.copyOf(held.keySet()).forEach(this::release);
    }

    /** Sends outcomes, which thus follow the writes that their calls made. */
    public void sendResults() {
        if (answers.isEmpty()) {
            return;
        }
        for (Outgoing answer : answers) {
            Peer peer = routes.toOrigin(answer.origin(), answer.message());
            if (peer != null && !peer.isCongested()) {
                peer.send(answer.message());
            }
        }
        answers.clear();
    }

    public int heldCount() {
        return heldCount;
    }

    public @Nullable String pendingWork() {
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
        int line = primary.replica().version().line();
        if (call.number() == 0) {
            if (call.line() == line) {
                handle(primary, call);
            }
        } else if (call.line() < line) {
            // It may have run on its own line, whose table of calls is lost.
            answer(call, Answer.LOST);
        } else if (call.line() == line) {
            CallTable.Standing standing = primary.calls().receive(call);
            if (standing == CallTable.Standing.DUE) {
                runReliable(primary, call);
            } else if (standing == CallTable.Standing.PAST) {
                answer(call, primary.calls().answerTo(call));
            }
        }
    }

    private void runReliable(Primary primary, Call call) {
        primary.calls().begin(call, loop.now());
        loop.check(
                primary.calls().receive(call) == CallTable.Standing.PAST,
                "a call is in the table before it runs",
                call.id());
        Answer answer = handle(primary, call);
        primary.calls().finish(call, answer);
        answer(call, answer);
    }

    /** Runs the call's handler, unless the call is to be refused. */
    private Answer handle(Primary primary, Call call) {
        Replica replica = primary.replica();
        Caller caller = call.caller();
        Supplier<Answer> handler;
        try {
            RpcField rpc = replica.rpc(call.rpc());
            if (rpc.route().target() != RpcRoute.Target.AUTHORITY || rpc.route().reliable() != (call.number() != 0)) {
                throw new MalformedDataException(rpc.name() + " cannot be called in this way");
            }
            if (!rpc.route().allows(caller, replica.owner())) {
                return Answer.refused(RpcReasons.NOT_ALLOWED);
            }
            if (replica.isDespawning()) {
                return Answer.refused(RpcReasons.GONE);
            }
            Cap cap = caller.player() ? rpc.cap() : null;
            if (cap != null && !primary.rates().admit(caller.name(), rpc.name(), cap, loop.now())) {
                return Answer.refused(RpcReasons.TOO_OFTEN);
            }
            handler = rpc.stageOnAuthority(caller, call.arguments());
        } catch (UntranslatableException e) {
            return Answer.refused(RpcReasons.NOT_UNDERSTOOD);
        } catch (MalformedDataException e) {
            if (caller.player()) {
                String reason = Peer.printable("In a call to '" + replica.name() + "': " + e.getMessage());
                send(call.origin(), new Expel(caller.name(), call.generation(), reason));
            } else {
                loop.failed("a call from " + caller.name(), e);
            }
            return Answer.refused(RpcReasons.NOT_UNDERSTOOD);
        }
        loop.probe().moment(Moments.RPC_RUN, replica.name());
        return handler.get();
    }

    private void answer(Call call, Answer answer) {
        Result result = new Result(call.id(), call.caller(), call.number(), answer);
        if (!call.caller().player() && call.origin().equals(loop.name())) {
            routes.onOwnResult(result);
        } else {
            send(call.origin(), result);
        }
    }

    private void send(String origin, Message message) {
        answers.add(new Outgoing(origin, message));
        ticker.request();
    }
}
