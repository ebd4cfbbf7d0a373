package dev.replicheck.runtime.bus;

/**
 * Describes a bus with one address. It holds no handlers, so it can be a constant: each node keeps its own in its
 * {@link Buses}.
 *
 * @param <H> the interface that handlers implement
 */
public record Bus<H>(Class<H> type, Handlers handlers) {
    /** Returns a bus for any number of handlers. */
    public static <H> Bus<H> of(Class<H> type) {
        return new Bus<>(type, Handlers.MANY);
    }

    @Override
    public String toString() {
        return type.getSimpleName();
    }
}
