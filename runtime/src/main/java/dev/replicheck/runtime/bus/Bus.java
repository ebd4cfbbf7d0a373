package dev.replicheck.runtime.bus;

/**
 * Describes a bus with one address. Keep it in a constant: each one that is made is another bus. It holds no handlers,
 * since each node keeps its own in its {@link Buses}.
 *
 * @param <H> the interface that handlers implement
 */
public final class Bus<H> {
    private final Class<H> type;
    private final Handlers handlers;

    private Bus(Class<H> type, Handlers handlers) {
        this.type = type;
        this.handlers = handlers;
    }

    /** Returns a new bus for any number of handlers. */
    public static <H> Bus<H> of(Class<H> type) {
        return of(type, Handlers.MANY);
    }

    /** Returns a new bus with a rule for its handlers. */
    public static <H> Bus<H> of(Class<H> type, Handlers handlers) {
        return new Bus<>(type, handlers);
    }

    /** Returns the rule for the handlers. */
    public Handlers handlers() {
        return handlers;
    }

    @Override
    public String toString() {
        return type.getSimpleName();
    }
}
