package dev.replicheck.runtime.internal.authority;

import dev.replicheck.runtime.internal.node.Ticker;
import dev.replicheck.runtime.internal.wire.CallMessage;
import dev.replicheck.runtime.internal.wire.CallMessage.Call;
import dev.replicheck.runtime.internal.wire.Caller;
import dev.replicheck.runtime.internal.wire.HandoverState.CallsSeen;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** How far each caller's reliable calls to one entity have been handled. It travels with the entity. */
public final class CallTable {
    // Far longer than a call can be on its way: a caller gives up after 30 seconds.
    private static final long KEEP_NANOS = Duration.ofMinutes(10).toNanos();

    /** Where a reliable call stands. */
    public enum Standing {
        /** An earlier call of its caller's has not arrived yet. */
        EARLY,
        /** It is the next one to be handled. */
        DUE,
        /** It ran; or it was passed over, in which case its caller gave up on it and listens to no answer. */
        RAN,
        REFUSED
    }

    private final Map<Caller, CallsSeen> callers = new LinkedHashMap<>();

    public Standing standingOf(Call call) {
        CallsSeen seen = callers.get(call.caller());
        if (seen != null && call.number() <= seen.last()) {
            return seen.refused().contains(call.number()) ? Standing.REFUSED : Standing.RAN;
        }
        return call.after() > (seen == null ? 0 : seen.last()) ? Standing.EARLY : Standing.DUE;
    }

    public void record(Call call, boolean refused, Ticker ticker) {
        CallsSeen seen = callers.remove(call.caller());
        List<Long> refusals = seen == null ? List.of() : seen.refused();
        if (refused || !refusals.isEmpty()) {
            refusals = new ArrayList<>(refusals);
            refusals.removeIf(number -> number < call.oldest());
            if (refused) {
                refusals.add(call.number());
            }
            // An honest caller has no more calls open than this.
            refusals.subList(0, Math.max(0, refusals.size() - CallMessage.MAX_OPEN_CALLS))
                    .clear();
        }
        callers.put(call.caller(), new CallsSeen(call.caller(), call.number(), refusals, ticker.current()));
        expire(ticker);
    }

    public List<CallsSeen> pack(Ticker ticker) {
        expire(ticker);
        return List.copyOf(callers.values());
    }

    void inherit(List<CallsSeen> packed) {
        for (CallsSeen seen : packed) {
            callers.put(seen.caller(), seen);
        }
    }

    private void expire(Ticker ticker) {
        long oldestKept = ticker.current() - KEEP_NANOS / ticker.periodNanos();
        Iterator<CallsSeen> oldestFirst = callers.values().iterator();
        while (oldestFirst.hasNext() && oldestFirst.next().tick() < oldestKept) {
            oldestFirst.remove();
        }
    }
}
