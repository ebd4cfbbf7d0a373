package dev.replicheck.testkit.internal.run;

import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What one run, or many added together, got to: counts by name, with zero for what was declared and never reached. */
public final class Coverage {
    /** What is counted. */
    public enum Kind {
        ACTION,
        FAULT,
        MOMENT,
        /** Steps aimed at a kind of moment. */
        AIMED,
        /** Runs that met a {@code sometimes}. */
        SOMETIMES,
        /** Runs in which an {@code always} check got past its assumptions. */
        CHECKED,
        /** Answers that were compared with a model, by history. */
        ANSWERED,
        /** Calls of an RPC from players who may not make them. */
        REFUSED,
        /** Explorations with no action, fault or model. */
        EMPTY,
        /** Reliable calls to an authority, by RPC. */
        CALLED,
        /** Those of them whose handler ran. */
        RAN,
        /** Code that an action gave to {@code runOn} or {@code onAuthority}, by action. */
        CODE_GIVEN,
        /** That of it which found a copy to run on. */
        CODE_RUN
    }

    /** The counts of one kind. They are added to at each step and call, and sorted only for a report. */
    private static final class Counts {
        final Map<String, long[]> byName = new HashMap<>();
        long total;

        long get(String name) {
            long[] count = byName.get(name);
            return count == null ? 0 : count[0];
        }

        void add(String name, long more) {
            long[] count = byName.get(name);
            if (count == null) {
                byName.put(name, new long[] {more});
            } else {
                count[0] += more;
            }
            total += more;
        }
    }

    private final Map<Kind, Counts> counts = new EnumMap<>(Kind.class);
    private @Nullable String action;

    private Counts countsOf(Kind kind) {
        return counts.computeIfAbsent(kind, it -> new Counts());
    }

    public void add(Kind kind, String name, long count) {
        countsOf(kind).add(name, count);
    }

    public void addAll(Coverage other) {
        other.counts.forEach((kind, theirs) -> theirs.byName.forEach((name, count) -> add(kind, name, count[0])));
    }

    /** Whether the name has been counted or declared. */
    public boolean has(Kind kind, String name) {
        return countsOf(kind).byName.containsKey(name);
    }

    /** Declares a {@code sometimes}, which counts once in a run however often it is met. */
    public void sometimes(String name, boolean reached) {
        Counts met = countsOf(Kind.SOMETIMES);
        met.add(name, reached && met.get(name) == 0 ? 1 : 0);
    }

    /** Leaves out the calls of a test's set-up, which say nothing of what it explores. */
    public void forgetCalls() {
        counts.remove(Kind.CALLED);
        counts.remove(Kind.RAN);
    }

    /** Says which action the code that runs from now on belongs to, or null for none. */
    public void acting(@Nullable String name) {
        action = name;
    }

    /** Counts code that is meant for a copy of an entity. The caller runs the result if that code does run. */
    public Runnable codeGiven() {
        String giver = action;
        if (giver == null) {
            return () -> {};
        }
        add(Kind.CODE_GIVEN, giver, 1);
        return () -> add(Kind.CODE_RUN, giver, 1);
    }

    /** The names that were counted as one kind, and never as the other. */
    public List<String> only(Kind counted, Kind never) {
        return of(counted).keySet().stream()
                .filter(name -> countsOf(never).get(name) == 0)
                .toList();
    }

    /** A copy, in order of name. */
    public Map<String, Long> of(Kind kind) {
        Map<String, Long> sorted = new TreeMap<>();
        countsOf(kind).byName.forEach((name, count) -> sorted.put(name, count[0]));
        return sorted;
    }

    public long total(Kind kind) {
        return countsOf(kind).total;
    }

    public List<String> missed(Kind kind) {
        return of(kind).entrySet().stream()
                .filter(it -> it.getValue() == 0)
                .map(Map.Entry::getKey)
                .toList();
    }
}
