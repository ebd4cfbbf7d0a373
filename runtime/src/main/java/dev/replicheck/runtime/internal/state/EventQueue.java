package dev.replicheck.runtime.internal.state;

import java.util.ArrayDeque;
import java.util.function.BiConsumer;

/** Delivers events in order. Those raised inside a listener wait until it returns, so listeners never nest. */
public final class EventQueue {
    // Listeners that answer each other for ever would otherwise hang the node in one event.
    private static final int MAX_EVENTS_RAISED_BY_LISTENERS = 1_000_000;

    private final ArrayDeque<Runnable> deliveries = new ArrayDeque<>();
    private final BiConsumer<String, Throwable> failures;
    private int holds;

    public EventQueue(BiConsumer<String, Throwable> failures) {
        this.failures = failures;
    }

    /** Runs {@code code}, and delivers the events that it raises only after it. */
    public void holding(Runnable code) {
        holds++;
        try {
            code.run();
        } finally {
            holds--;
            drain();
        }
    }

    void post(Runnable delivery) {
        deliveries.add(delivery);
    }

    void failed(String where, Throwable thrown) {
        failures.accept(where, thrown);
    }

    void drain() {
        if (holds > 0 || deliveries.isEmpty()) {
            return;
        }
        holds++;
        try {
            long budget = deliveries.size() + (long) MAX_EVENTS_RAISED_BY_LISTENERS;
            while (!deliveries.isEmpty()) {
                if (budget-- == 0) {
                    deliveries.clear();
                    throw new IllegalStateException("Listeners raised " + MAX_EVENTS_RAISED_BY_LISTENERS
                            + " events in a row: one of them writes what it listens to, without end");
                }
                deliveries.remove().run();
            }
        } finally {
            holds--;
        }
    }
}
