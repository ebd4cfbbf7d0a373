package dev.replicheck.testkit.internal.store;

import dev.replicheck.simnet.internal.trace.Trace;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What is wrong with the store at present. Each fault is a band in the trace. */
public final class StoreFaults {
    /** The ways in which the whole store goes wrong. */
    public enum Kind {
        SLOW("the store is slow"),
        REORDERING("the store reorders"),
        FAILING("the store fails"),
        LOSING_REPLIES("the store commits and loses its replies");

        private final String text;

        Kind(String text) {
            this.text = text;
        }

        public String text() {
            return text;
        }
    }

    private record Active(long band, long delay) {}

    private final Trace trace;
    private final Map<Kind, Active> active = new EnumMap<>(Kind.class);
    private final Map<String, Long> heldNodes = new LinkedHashMap<>();
    private final Deque<Runnable> held = new ArrayDeque<>();

    StoreFaults(Trace trace) {
        this.trace = trace;
    }

    /** Starts a fault, in place of an earlier one of its kind. Only the slow and the reordering store use the delay. */
    public void start(Kind kind, long delayNanos) {
        end(kind);
        active.put(kind, new Active(trace.faultStarted("store", List.of(), kind.text()), delayNanos));
    }

    public void end(Kind kind) {
        Active ended = active.remove(kind);
        if (ended != null) {
            trace.faultEnded(ended.band());
        }
    }

    public void hold(String node) {
        heldNodes.computeIfAbsent(
                node, it -> trace.faultStarted("store", List.of(node), node + " does not reach the store"));
    }

    public void heal() {
        for (Kind kind : Kind.values()) {
            end(kind);
        }
        heldNodes.values().forEach(trace::faultEnded);
        heldNodes.clear();
        while (!held.isEmpty()) {
            held.remove().run();
        }
    }

    public boolean has(Kind kind) {
        return active.containsKey(kind);
    }

    long delay(Kind kind) {
        Active fault = active.get(kind);
        return fault == null ? 0 : fault.delay();
    }

    boolean holds(String node) {
        return heldNodes.containsKey(node);
    }

    void onRelease(Runnable arrival) {
        held.add(arrival);
    }
}
