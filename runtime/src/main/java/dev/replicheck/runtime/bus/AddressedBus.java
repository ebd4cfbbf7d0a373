package dev.replicheck.runtime.bus;

/**
 * Describes a bus with an address for each id. It holds no handlers, so it can be a constant: each node keeps its own
 * in its {@link Buses}.
 *
 * @param <K> the type of the ids
 * @param <H> the interface that handlers implement
 */
public record AddressedBus<K, H>(Class<K> idType, Class<H> type, Handlers handlers) {
    /** Returns a bus for any number of handlers at each id. */
    public static <K, H> AddressedBus<K, H> of(Class<K> idType, Class<H> type) {
        return new AddressedBus<>(idType, type, Handlers.MANY);
    }

    @Override
    public String toString() {
        return type.getSimpleName();
    }
}
