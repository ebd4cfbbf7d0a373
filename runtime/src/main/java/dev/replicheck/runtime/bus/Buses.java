package dev.replicheck.runtime.bus;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.internal.entity.Failures;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The handlers and queued events of all buses on one node. */
public final class Buses {
    /** The most events that can wait for a drain. */
    public static final int MAX_QUEUED_EVENTS = 1 << 20;

    private final Map<Object, BusState<?>> states = new LinkedHashMap<>();
    private final Runnable onActivity;
    private List<Runnable> queued = new ArrayList<>();

    /** Creates buses without handlers. {@code onActivity} runs whenever a handler connects or an event is queued. */
    public Buses(Runnable onActivity) {
        this.onActivity = onActivity;
    }

    /** Returns the only address of {@code bus}. */
    public <H> BusAddress<H> on(Bus<H> bus) {
        return new BusAddress<>(this, state(bus, bus.handlers()), BusState.ONLY_ADDRESS);
    }

    /** Returns the address of {@code id} on {@code bus}. */
    public <K, H> BusAddress<H> at(AddressedBus<K, H> bus, K id) {
        return new BusAddress<>(this, state(bus, bus.handlers()), bus.idType().cast(requireNonNull(id, "id")));
    }

    /** Calls the handlers at every address of {@code bus}, oldest address first. */
    public <H> void broadcast(AddressedBus<?, H> bus, Consumer<? super H> event) {
        this.<H>state(bus, bus.handlers()).broadcast(event);
    }

    /**
     * Delivers the events queued so far, in order. Those queued meanwhile wait for the next drain. If events throw,
     * the rest are still delivered and the first exception is rethrown.
     */
    public void drain() {
        if (queued.isEmpty()) {
            return;
        }
        List<Runnable> events = queued;
        queued = new ArrayList<>();
        Failures failures = new Failures();
        events.forEach(failures::run);
        failures.rethrow();
    }

    /** Returns whether a drain has anything to deliver. */
    public boolean hasQueuedEvents() {
        return !queued.isEmpty();
    }

    /** Returns the number of connected handlers, over all buses. */
    public int handlerCount() {
        return states.values().stream().mapToInt(BusState::handlerCount).sum();
    }

    void queue(Runnable event) {
        if (queued.size() == MAX_QUEUED_EVENTS) {
            throw new IllegalStateException("More than " + MAX_QUEUED_EVENTS + " bus events are waiting for a drain");
        }
        queued.add(event);
        onActivity.run();
    }

    @SuppressWarnings("unchecked") // The key is a bus of H.
    private <H> BusState<H> state(Object bus, Handlers handlers) {
        return (BusState<H>) states.computeIfAbsent(bus, key -> new BusState<H>(key.toString(), handlers, onActivity));
    }
}
