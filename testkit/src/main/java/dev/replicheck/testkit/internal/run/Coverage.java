package dev.replicheck.testkit.internal.run;

import java.util.EnumMap;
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

    private final Map<Kind, Map<String, Long>> counts = new EnumMap<>(Kind.class);
    private @Nullable String action;

    public void add(Kind kind, String name, long count) {
        of(kind).merge(name, count, Long::sum);
    }

    public void addAll(Coverage other) {
        other.counts.forEach((kind, names) -> names.forEach((name, count) -> add(kind, name, count)));
    }

    /** Declares a {@code sometimes}, which counts once in a run however often it is met. */
    public void sometimes(String name, boolean reached) {
        of(Kind.SOMETIMES).merge(name, reached ? 1L : 0L, Math::max);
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
                .filter(name -> of(never).getOrDefault(name, 0L) == 0)
                .toList();
    }

    /** In order of name. */
    public Map<String, Long> of(Kind kind) {
        return counts.computeIfAbsent(kind, it -> new TreeMap<>());
    }

    public long total(Kind kind) {
        return of(kind).values().stream().mapToLong(Long::longValue).sum();
    }

    public List<String> missed(Kind kind) {
        return of(kind).entrySet().stream()
                .filter(it -> it.getValue() == 0)
                .map(Map.Entry::getKey)
                .toList();
    }
}
