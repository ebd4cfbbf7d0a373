package dev.replicheck.testkit.internal.call;

import dev.replicheck.runtime.internal.wire.Caller;
import dev.replicheck.testkit.internal.call.CallLog.Made;
import dev.replicheck.testkit.internal.invariant.RunChecks;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * I8 for the order of workers' calls to one entity: what a worker had called when it shipped any entity runs before what
 * the winner calls after taking over. Each worker has a vector clock, which handovers pass on.
 */
public final class CallOrder {
    /** Where a call stands: it is its caller's {@code count}th, and follows so many of other workers' calls. */
    public record Place(long count, Map<Caller, Progress> follows) {}

    /** How many calls a worker had made by some time. */
    public record Progress(long count, long at) {}

    /** One boot of one node. */
    public static final class Clock {
        // Replaced and never changed, so that calls can share it. Its order never shows.
        private Map<Caller, Progress> follows = Map.of();
        private long count;

        public Place next() {
            return new Place(++count, follows);
        }

        /** All that a handover passes on at this instant. */
        public Map<Caller, Progress> read(Caller own, long now) {
            return count == 0 ? follows : merged(follows, Map.of(own, new Progress(count, now)), now);
        }

        public void follow(Map<Caller, Progress> passedOn, long now) {
            follows = passedOn.isEmpty() ? follows : merged(follows, passedOn, now);
        }
    }

    /** The calls that may no longer run, since one that follows them has. */
    private Map<Caller, Progress> overtaken = Map.of();

    /** Of equal calls it assumes the one that proves least. It returns whether the run is sure to be out of order. */
    public boolean isLate(Caller caller, CallLog log, Invocation invocation, long now) {
        Progress passed = overtaken.get(caller);
        Made first = log.calls.peekFirst();
        if (first == null) {
            return false;
        }
        // In a burst, with no handover in between, no call needs to be looked for.
        Made earliest = first.place.follows().equals(log.calls.getLast().place.follows())
                ? first
                : find(log.calls.iterator(), invocation);
        if (earliest != null && !earliest.place.follows().isEmpty()) {
            overtaken = merged(overtaken, earliest.place.follows(), now);
        }
        Made latest = passed == null || first.place.count() > passed.count()
                ? null
                : find(log.calls.descendingIterator(), invocation);
        return passed != null
                && latest != null
                && latest.place.count() <= passed.count()
                && log.calls.stream().noneMatch(call -> call.told != null && call.told.saysNothing());
    }

    private static @Nullable Made find(Iterator<Made> calls, Invocation invocation) {
        while (calls.hasNext()) {
            Made call = calls.next();
            if (call.invocation.equals(invocation)) {
                return call;
            }
        }
        return null;
    }

    private static Map<Caller, Progress> merged(Map<Caller, Progress> one, Map<Caller, Progress> other, long now) {
        Map<Caller, Progress> both = new HashMap<>(one);
        other.forEach((caller, progress) ->
                both.merge(caller, progress, (known, heard) -> heard.count() > known.count() ? heard : known));
        both.values().removeIf(progress -> now - progress.at() > RunChecks.MEMORY_NANOS);
        return both;
    }
}
