package dev.replicheck.runtime.bus;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The handlers of one bus on one node. An address exists only while it has handlers. */
final class BusState<H> {
    /** The id of the address of a bus that has only one. */
    static final String ONLY_ADDRESS = "its only address";

    private final String name;
    private final Handlers policy;
    private final Runnable onConnect;
    // A list is replaced and never changed, so a dispatch walks the one it found without copying it.
    private final Map<Object, List<Slot>> addresses = new LinkedHashMap<>();

    BusState(String name, Handlers policy, Runnable onConnect) {
        this.name = name;
        this.policy = policy;
        this.onConnect = onConnect;
    }

    void requireOrdered() {
        if (policy != Handlers.ORDERED) {
            throw new IllegalArgumentException("Bus " + name + " is not ordered, so its handlers take no order");
        }
    }

    BusConnection connect(Object id, H handler, int order) {
        List<Slot> slots = new ArrayList<>(slotsAt(id));
        if (policy == Handlers.ONE && !slots.isEmpty()) {
            throw new IllegalStateException("Bus " + name + " takes one handler, and " + id + " already has one");
        }
        int index = slots.size();
        while (index > 0 && slots.get(index - 1).order > order) {
            index--;
        }
        Slot slot = new Slot(id, handler, order);
        slots.add(index, slot);
        addresses.put(id, slots);
        onConnect.run();
        return slot;
    }

    void send(Object id, Consumer<? super H> event) {
        call(slotsAt(id), event);
    }

    void broadcast(Consumer<? super H> event) {
        for (List<Slot> slots : List.copyOf(addresses.values())) {
            call(slots, event);
        }
    }

    boolean hasHandlers(Object id) {
        return addresses.containsKey(id);
    }

    int handlerCount() {
        return addresses.values().stream().mapToInt(List::size).sum();
    }

    private List<Slot> slotsAt(Object id) {
        return addresses.getOrDefault(id, List.of());
    }

    private void call(List<Slot> slots, Consumer<? super H> event) {
        for (Slot slot : slots) {
            if (slot.connected) {
                event.accept(slot.handler);
            }
        }
    }

    private final class Slot implements BusConnection {
        private final Object id;
        private final H handler;
        private final int order;
        private boolean connected = true;

        Slot(Object id, H handler, int order) {
            this.id = id;
            this.handler = handler;
            this.order = order;
        }

        @Override
        public void disconnect() {
            if (!connected) {
                return;
            }
            connected = false;
            List<Slot> others = new ArrayList<>(slotsAt(id));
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
