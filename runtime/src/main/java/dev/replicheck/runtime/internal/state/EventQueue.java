package dev.replicheck.runtime.internal.state;

import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Delivers events in order. Those raised inside a listener wait until it returns, so listeners never nest. */
public final class EventQueue {
    // Listeners that answer each other for ever would otherwise hang the node in one event.
    private static final int MAX_EVENTS_RAISED_BY_LISTENERS = 1_000_000;

    /** Calls listeners when its turn comes. */
    abstract static class Delivery implements Runnable {
        private @Nullable Delivery next;
    }

    private final BiConsumer<String, Throwable> failures;
    private @Nullable Delivery first;
    private @Nullable Delivery last;
    private long posted;
    private int holds;

    public EventQueue(BiConsumer<String, Throwable> failures) {
        this.failures = failures;
    }

    /** Keeps back all events until {@link #release}. */
    void hold() {
        holds++;
    }

    void release() {
        holds--;
        drain();
    }

    void post(Delivery delivery) {
        if (last == null) {
            first = delivery;
        } else {
            last.next = delivery;
        }
        last = delivery;
        posted++;
    }

    void failed(String where, Throwable thrown) {
        failures.accept(where, thrown);
    }

    void drain() {
        if (first == null || holds > 0) {
            return;
        }
        holds++;
        posted = 0;
        try {
            for (Delivery delivery = first; delivery != null; delivery = first) {
                if (posted > MAX_EVENTS_RAISED_BY_LISTENERS) {
                    first = null;
                    last = null;
                    throw new IllegalStateException("Listeners raised " + MAX_EVENTS_RAISED_BY_LISTENERS
                            + " events in a row: one of them writes what it listens to, without end");
                }
                first = delivery.next;
                last = first == null ? null : last;
                delivery.run();
            }
        } finally {
            holds--;
        }
    }
}
