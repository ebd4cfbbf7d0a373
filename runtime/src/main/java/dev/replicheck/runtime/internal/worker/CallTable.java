package dev.replicheck.runtime.internal.worker;

import dev.replicheck.runtime.internal.copies.Outbox;
import dev.replicheck.runtime.internal.game.GameDefinition;
import dev.replicheck.runtime.internal.wire.CallMessage.Call;
import dev.replicheck.runtime.internal.wire.Caller;
import dev.replicheck.runtime.internal.wire.HandoverState;
import dev.replicheck.runtime.rpc.RpcOutcome;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How far each caller's reliable calls to one entity have been handled. It travels with the entity. */
final class CallTable {
    // Far longer than a call can be on its way: a caller gives up after 30 seconds.
    private static final long KEEP_NANOS = Duration.ofMinutes(10).toNanos();

    private final Map<Caller, HandoverState.CallsSeen> callers = new LinkedHashMap<>();

    CallTable(List<HandoverState.CallsSeen> inherited) {
        inherited.forEach(seen -> callers.put(seen.caller(), seen));
    }

    /** Returns the outcome of a call that has been handled or passed over, or null for one that is new. */
    @Nullable
    RpcOutcome outcomeOf(Call call) {
        HandoverState.CallsSeen seen = callers.get(call.caller());
        if (seen == null || call.number() > seen.last()) {
            return null;
        }
        // A call that was passed over is one that its caller gave up on, so nobody listens to this answer.
        return seen.refused().contains(call.number()) ? RpcOutcome.REFUSED : RpcOutcome.RAN;
    }

    /** Returns whether an earlier call of this caller's has not arrived yet. */
    boolean isEarly(Call call) {
        HandoverState.CallsSeen seen = callers.get(call.caller());
        return call.after() > (seen == null ? 0 : seen.last());
    }

    void record(Call call, boolean refused, long tick, GameDefinition game) {
        HandoverState.CallsSeen seen = callers.remove(call.caller());
        List<Long> refusals = new ArrayList<>(seen == null ? List.of() : seen.refused());
        refusals.removeIf(number -> number < call.oldest());
        if (refused) {
            refusals.add(call.number());
        }
        // An honest caller has no more calls open than this.
        refusals.subList(0, Math.max(0, refusals.size() - Outbox.MAX_OPEN_CALLS))
                .clear();
        callers.put(call.caller(), new HandoverState.CallsSeen(call.caller(), call.number(), refusals, tick));
        expire(tick, game);
    }

    List<HandoverState.CallsSeen> pack(long tick, GameDefinition game) {
        expire(tick, game);
        return List.copyOf(callers.values());
    }

    private void expire(long tick, GameDefinition game) {
        long oldestKept = tick - KEEP_NANOS / game.tickNanos();
        Iterator<HandoverState.CallsSeen> oldestFirst = callers.values().iterator();
        while (oldestFirst.hasNext() && oldestFirst.next().tick() < oldestKept) {
            oldestFirst.remove();
        }
    }
}
