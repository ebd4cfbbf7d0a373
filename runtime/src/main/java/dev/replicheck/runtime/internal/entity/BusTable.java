package dev.replicheck.runtime.internal.entity;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.bus.AddressedBus;
import dev.replicheck.runtime.bus.Bus;
import dev.replicheck.runtime.bus.BusAddress;
import dev.replicheck.runtime.bus.BusConnection;
import dev.replicheck.runtime.bus.Buses;
import dev.replicheck.runtime.bus.Handlers;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/** One node's buses. An address is in the table only while it has handlers. */
public final class BusTable implements Buses {
    private static final String ONLY_ADDRESS = "its only address";

    // By bus and then by id. A list is replaced and never changed, so a dispatch walks it without copying it.
    private final Map<Object, Map<Object, List<?>>> buses = new LinkedHashMap<>();
    private List<Runnable> queued = new ArrayList<>();
    private int handlerCount;
    private Runnable onActivity = () -> {};

    /** Runs {@code listener} whenever a handler connects or an event is queued. */
    void onActivity(Runnable listener) {
        onActivity = listener;
    }

    @Override
    public <H> BusAddress<H> on(Bus<H> bus) {
        return new TableAddress<>(bus, bus.handlers(), ONLY_ADDRESS);
    }

    @Override
    public <K, H> BusAddress<H> at(AddressedBus<K, H> bus, K id) {
        return new TableAddress<>(bus, bus.handlers(), bus.idType().cast(requireNonNull(id, "id")));
    }

    @Override
    public <H> void broadcast(AddressedBus<?, H> bus, Consumer<? super H> event) {
        List.copyOf(addressesOf(bus).values()).forEach(connections -> call(connections, event));
    }

    @Override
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

    @Override
    public boolean hasQueuedEvents() {
        return !queued.isEmpty();
    }

    /** Returns the number of connected handlers, over all buses. */
    public int handlerCount() {
        return handlerCount;
    }

    private Map<Object, List<?>> addressesOf(Object bus) {
        Map<Object, List<?>> addresses = buses.get(bus);
        if (addresses == null) {
            addresses = new LinkedHashMap<>();
            buses.put(bus, addresses);
        }
        return addresses;
    }

    @SuppressWarnings("unchecked") // The list is that of a bus of H.
    private static <H> void call(List<?> connections, Consumer<? super H> event) {
        for (TableAddress<H>.Connected connection : (List<TableAddress<H>.Connected>) connections) {
            if (connection.connected) {
                event.accept(connection.handler);
            }
        }
    }

    private final class TableAddress<H> implements BusAddress<H> {
        private final Object bus;
        private final Handlers rule;
        private final Object id;
        private final Map<Object, List<?>> addresses;

        TableAddress(Object bus, Handlers rule, Object id) {
            this.bus = bus;
            this.rule = rule;
            this.id = id;
            this.addresses = addressesOf(bus);
        }

        @Override
        public BusConnection connect(H handler) {
            return insert(handler, 0);
        }

        @Override
        public BusConnection connect(H handler, int order) {
            if (rule != Handlers.ORDERED) {
                throw new IllegalArgumentException("Bus " + bus + " is not ordered, so its handlers take no order");
            }
            return insert(handler, order);
        }

        @Override
        public void send(Consumer<? super H> event) {
            if (!addresses.isEmpty()) {
                call(connections(), event);
            }
        }

        @Override
        public <R> List<R> ask(Function<? super H, ? extends R> question) {
            List<R> results = new ArrayList<>();
            send(handler -> results.add(question.apply(handler)));
            return results;
        }

        @Override
        public void queue(Consumer<? super H> event) {
            if (queued.size() == MAX_QUEUED_EVENTS) {
                throw new IllegalStateException(
                        "More than " + MAX_QUEUED_EVENTS + " bus events are waiting for a drain");
            }
            queued.add(() -> send(event));
            onActivity.run();
        }

        @Override
        public boolean hasHandlers() {
            return !addresses.isEmpty() && addresses.containsKey(id);
        }

        @SuppressWarnings("unchecked") // Only addresses of this bus put lists there.
        private List<Connected> connections() {
            return (List<Connected>) addresses.getOrDefault(id, List.of());
        }

        private BusConnection insert(H handler, int order) {
            Connected connection = new Connected(requireNonNull(handler, "handler"), order);
            List<Connected> all = new ArrayList<>(connections());
            if (rule == Handlers.ONE && !all.isEmpty()) {
                throw new IllegalStateException("Bus " + bus + " takes one handler, and " + id + " already has one");
            }
            int index = all.size();
            while (index > 0 && all.get(index - 1).order > order) {
                index--;
            }
            all.add(index, connection);
            addresses.put(id, all);
            handlerCount++;
            onActivity.run();
            return connection;
        }

        private final class Connected implements BusConnection {
            private final H handler;
            private final int order;
            private boolean connected = true;

            Connected(H handler, int order) {
                this.handler = handler;
                this.order = order;
            }

            @Override
            public void disconnect() {
                handlerCount -= connected ? 1 : 0;
                connected = false;
                List<Connected> others = new ArrayList<>(connections());
                others.remove(this);
                if (others.isEmpty()) {
                    addresses.remove(id);
                } else {
                    addresses.put(id, others);
                }
            }

            @Override
            public boolean isConnected() {
                return connected;
            }
        }
    }
}
