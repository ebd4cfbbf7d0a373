package dev.replicheck.runtime.bus;

import java.util.function.Consumer;

/** The handlers and queued events of all buses on one node. Do not implement this interface. */
public interface Buses {
    /** The most events that can wait for a drain. */
    int MAX_QUEUED_EVENTS = 1 << 20;

    /** Returns the only address of {@code bus}. */
    <H> BusAddress<H> on(Bus<H> bus);

    /** Returns the address of {@code id} on {@code bus}. */
    <K, H> BusAddress<H> at(AddressedBus<K, H> bus, K id);

    /** Calls the handlers at every address of {@code bus}, oldest address first. */
    <H> void broadcast(AddressedBus<?, H> bus, Consumer<? super H> event);

    /**
     * Delivers the events queued so far, in order. Those queued meanwhile wait for the next drain. If events throw,
     * the rest are still delivered and the first exception is rethrown.
     */
    void drain();

    /** Returns whether a drain has anything to deliver. */
    boolean hasQueuedEvents();
}
