package dev.replicheck.runtime.bus;

/**
 * Describes a bus with an address for each id. Keep it in a constant: each one that is made is another bus. It holds no
 * handlers, since each node keeps its own in its {@link Buses}.
 *
 * @param <K> the type of the ids
 * @param <H> the interface that handlers implement
 */
public final class AddressedBus<K, H> {
    private final Class<K> idType;
    private final Class<H> type;
    private final Handlers handlers;

    private AddressedBus(Class<K> idType, Class<H> type, Handlers handlers) {
        this.idType = idType;
        this.type = type;
        this.handlers = handlers;
    }

    /** Returns a new bus for any number of handlers at each id. */
    public static <K, H> AddressedBus<K, H> of(Class<K> idType, Class<H> type) {
        return of(idType, type, Handlers.MANY);
    }

    /** Returns a new bus with a rule for the handlers at each id. */
    public static <K, H> AddressedBus<K, H> of(Class<K> idType, Class<H> type, Handlers handlers) {
        return new AddressedBus<>(idType, type, handlers);
    }

    /** Returns the type of the ids. */
    public Class<K> idType() {
        return idType;
    }

    /** Returns the rule for the handlers at each id. */
    public Handlers handlers() {
        return handlers;
    }

    @Override
    public String toString() {
        return type.getSimpleName();
    }
}
