package dev.replicheck.runtime.bus;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * One address of one bus on one node. A dispatch calls the handlers that were connected when it began and still are.
 * An exception from a handler ends the dispatch and reaches the sender.
 *
 * @param <H> the interface that handlers implement
 */
public final class BusAddress<H> {
    private final Buses buses;
    private final BusState<H> bus;
    private final Object id;

    BusAddress(Buses buses, BusState<H> bus, Object id) {
        this.buses = buses;
        this.bus = bus;
        this.id = id;
    }

    /**
     * Connects a handler; on an ordered bus, at order 0.
     *
     * @throws IllegalStateException if the bus takes one handler and this address has it
     */
    public BusConnection connect(H handler) {
        return bus.connect(id, requireNonNull(handler, "handler"), 0);
    }

    /** Connects a handler to an ordered bus. Lower orders are called first, and equal ones as they connected. */
    public BusConnection connect(H handler, int order) {
        bus.requireOrdered();
        return bus.connect(id, requireNonNull(handler, "handler"), order);
    }

    /** Calls each handler now. */
    public void send(Consumer<? super H> event) {
        bus.send(id, event);
    }

    /** Calls each handler now, and returns their results in the order of the calls. */
    public <R> List<R> ask(Function<? super H, ? extends R> question) {
        List<R> results = new ArrayList<>();
        send(handler -> results.add(question.apply(handler)));
        return results;
    }

    /** Calls the handlers that are connected at the node's next {@link Buses#drain() drain}, which starts each tick. */
    public void queue(Consumer<? super H> event) {
        buses.queue(() -> send(event));
    }

    /** Returns whether any handler is connected here. */
    public boolean hasHandlers() {
        return bus.hasHandlers(id);
    }
}
