package dev.replicheck.testkit.internal.call;

import dev.replicheck.testkit.internal.invariant.RunChecks;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One caller's reliable calls to one entity, and the runs of their handlers.
 *
 * <p>A handler cannot tell equal calls apart, so neither does this. It asks whether the runs can be matched, in order, to
 * the calls: each call to a run that ended as its caller was told, or to none if what it was told allows that. It goes
 * through the calls with the set of how many runs those so far can account for, and forgets a call once its part in that
 * is settled.
 */
public final class CallLog {
    /** The set that holds 0 alone. No set is changed once it is made. */
    private static final BitSet NO_RUNS = BitSet.valueOf(new long[] {1});

    /** A run of a handler. */
    public static final class Handled {
        final Invocation invocation;
        final long line;

        /** The last call that was found equal to it, so that the next pass need not compare their arguments. */
        private @Nullable Made twin;

        /** Null while it runs. */
        public @Nullable CallEnding ending;

        Handled(Invocation invocation, long line) {
            this.invocation = invocation;
            this.line = line;
        }

        private boolean looksLike(Made call) {
            if (twin != call && line == call.line && invocation.equals(call.invocation)) {
                twin = call;
            }
            return twin == call;
        }
    }

    /** A call of game code's. */
    public final class Made {
        public final Invocation invocation;
        public final long line;
        public final long madeAt;
        final CallOrder.Place place;

        /** Its run, if it has one, is among the caller's runs from this number on, and before {@link #endOfRuns}. */
        private final long firstRun = runCount();

        private long endOfRuns = Long.MAX_VALUE;

        private boolean mustHaveRun;

        public @Nullable CallEnding told;

        public Made(Invocation invocation, long line, long madeAt, CallOrder.Place place) {
            this.invocation = invocation;
            this.line = line;
            this.madeAt = madeAt;
            this.place = place;
            calls.add(this);
        }
    }

    /** Those that are not settled, oldest first. */
    final Deque<Made> calls = new ArrayDeque<>(2);

    private final List<Handled> runs = new ArrayList<>();

    /** How many of the runs the forgotten calls can account for. */
    private BitSet accounted = NO_RUNS;

    private long forgottenRuns;
    private int callsThatRan;
    private int sinceChecked;

    public Handled ran(Invocation invocation, long line) {
        Handled run = new Handled(invocation, line);
        runs.add(run);
        return run;
    }

    public void ended(Made call, CallEnding told) {
        call.told = told;
        call.endOfRuns = told.saysNothing() ? Long.MAX_VALUE : runCount();
        call.mustHaveRun = told.provesARun();
        callsThatRan += call.mustHaveRun ? 1 : 0;
    }

    /** Whether any of the caller's calls has run since this one was made. */
    public boolean hasRunSince(Made call) {
        return runCount() > call.firstRun;
    }

    /** Whether a run that may be this call's has ended in such a way. */
    public boolean hasRun(Made call, Predicate<CallEnding> test) {
        return runs.subList((int) Math.max(0, call.firstRun - forgottenRuns), runs.size()).stream()
                .anyMatch(run -> run.invocation.equals(call.invocation) && run.ending != null && test.test(run.ending));
    }

    /** Says what cannot be matched, or returns null. */
    @SuppressWarnings("ReferenceEquality")
    public @Nullable String flaw(long now) {
        for (Made call = calls.peekFirst(); call != null && isSettled(call, now); call = calls.peekFirst()) {
            calls.removeFirst();
            callsThatRan -= call.mustHaveRun ? 1 : 0;
            // The usual case, worked out without sets: the oldest call accounts for the oldest run.
            if (accounted == NO_RUNS && call.mustHaveRun && fits(call, 0)) {
                runs.remove(0);
                forgottenRuns++;
                continue;
            }
            BitSet next = after(call, accounted);
            if (next.isEmpty()) {
                return untrue(call, accounted);
            }
            runs.subList(0, next.nextSetBit(0)).clear();
            forgottenRuns += next.nextSetBit(0);
            accounted = next.cardinality() == 1 ? NO_RUNS : next.get(next.nextSetBit(0), next.length());
        }
        if (runs.isEmpty() && callsThatRan == 0) {
            sinceChecked = 0;
            return null;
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
                mustRun -= call.mustHaveRun ? 1 : 0;
                BitSet next = after(call, possible);
                if (next.isEmpty()) {
                    return untrue(call, possible);
                }
                possible = next;
                matched = possible.length() - 1;
            } else if (matched == runs.size()) {
                break;
            } else if (fits(call, matched)) {
                matched++;
            }
        }
        return matched == runs.size()
                ? null
                : runs.get(matched).invocation + " ran on line " + runs.get(matched).line
                        + " with no such call left to run there: twice, out of order, or though it was refused";
    }

    private long runCount() {
        return forgottenRuns + runs.size();
    }

    private boolean isRunOf(Made call, int run) {
        long number = forgottenRuns + run;
        return run < runs.size()
                && number >= call.firstRun
                && number < call.endOfRuns
                && runs.get(run).looksLike(call);
    }

    private boolean fits(Made call, int run) {
        return isRunOf(call, run)
                && (call.told == null || call.told.saysNothing() || call.told.describes(runs.get(run).ending));
    }

    private BitSet after(Made call, BitSet before) {
        BitSet after = call.mustHaveRun ? new BitSet() : (BitSet) before.clone();
        for (int run = before.nextSetBit(0); run >= 0; run = before.nextSetBit(run + 1)) {
            if (fits(call, run)) {
                after.set(run + 1);
            }
        }
        return after;
    }

    /** An unknown call may still run, until a later one has or it is too old to be under way. */
    private boolean isSettled(Made call, long now) {
        return call.told != null
                && (!call.told.saysNothing() || callsThatRan > 0 || now - call.madeAt > RunChecks.MEMORY_NANOS);
    }

    private String untrue(Made call, BitSet before) {
        int run = before.length() - 1;
        return call.invocation + " ended as " + call.told + ", but "
                + (isRunOf(call, run) ? "its handler ended as " + runs.get(run).ending : "it did not run in its turn");
    }
}
