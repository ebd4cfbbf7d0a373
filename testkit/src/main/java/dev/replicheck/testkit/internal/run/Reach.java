package dev.replicheck.testkit.internal.run;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What one run, or many added together, got to: counts by name, with zero for what was declared and never reached. */
public final class Reach {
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
        /** Calls of an RPC from players who may not make them. */
        REFUSED
    }

    private final Map<Kind, Map<String, Long>> counts = new EnumMap<>(Kind.class);

    public void add(Kind kind, String name, long count) {
        of(kind).merge(name, count, Long::sum);
    }

    public void addAll(Reach other) {
        other.counts.forEach((kind, names) -> names.forEach((name, count) -> add(kind, name, count)));
    }

    /** Declares a {@code sometimes}, which counts once in a run however often it is met. */
    public void sometimes(String name, boolean reached) {
        of(Kind.SOMETIMES).merge(name, reached ? 1L : 0L, Math::max);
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
