package dev.replicheck.runtime.bus;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * One address of one bus on one node. A dispatch calls the handlers that were connected when it began and still are.
 * An exception from a handler ends the dispatch and reaches the sender.
 *
 * @param <H> the interface that handlers implement
 */
public interface BusAddress<H> {
    /**
     * Connects a handler; on an ordered bus, at order 0.
     *
     * @throws IllegalStateException if the bus takes one handler and this address has it
     */
    BusConnection connect(H handler);

    /** Connects a handler to an ordered bus. Lower orders are called first, and equal ones as they connected. */
    BusConnection connect(H handler, int order);

    /** Calls each handler now. */
    void send(Consumer<? super H> event);

    /** Calls each handler now, and returns their results in the order of the calls. */
    <R> List<R> ask(Function<? super H, ? extends R> question);

    /** Calls the handlers that are connected at the node's next {@link Buses#drain() drain}, which starts each tick. */
    void queue(Consumer<? super H> event);

    /** Returns whether any handler is connected here. */
    boolean hasHandlers();
}
