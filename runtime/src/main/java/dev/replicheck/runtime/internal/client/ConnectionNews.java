package dev.replicheck.runtime.internal.client;

import dev.replicheck.runtime.ConnectionEvent;
import dev.replicheck.runtime.ConnectionEvent.Kind;
import dev.replicheck.runtime.Subscription;
import dev.replicheck.runtime.internal.node.NodeLoop;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Tells game code what becomes of its client's connection, once for each change. */
final class ConnectionNews {
    private enum State {
        JOINING,
        CONNECTED,
        AWAY,
        /** It has left, or was refused for good or kicked. */
        OVER
    }

    private final NodeLoop loop;
    private final Map<Object, Consumer<ConnectionEvent>> listeners = new LinkedHashMap<>();
    private State state = State.JOINING;
    private String lastReason = "";

    ConnectionNews(NodeLoop loop) {
        this.loop = loop;
    }

    Subscription subscribe(Consumer<ConnectionEvent> listener) {
        Object key = new Object();
        listeners.put(key, listener);
        return () -> listeners.remove(key);
    }

    void admitted() {
        lastReason = "";
        enter(State.CONNECTED, state == State.JOINING ? Kind.CONNECTED : Kind.RECONNECTED, "");
    }

    void refused(String reason, boolean forGood) {
        if (forGood) {
            enter(State.OVER, Kind.REFUSED, reason);
        } else if (state == State.CONNECTED) {
            enter(State.AWAY, Kind.DISCONNECTED, reason);
        } else if (!reason.equals(lastReason)) {
            lastReason = reason;
            enter(state, Kind.TURNED_AWAY, reason);
        }
    }

    void closed() {
        if (state == State.CONNECTED) {
            enter(State.AWAY, Kind.DISCONNECTED, "");
        }
    }

    void kicked(String reason) {
        enter(State.OVER, Kind.KICKED, reason);
    }

    void end() {
        state = State.OVER;
    }

    private void enter(State next, Kind kind, String reason) {
        if (state == State.OVER) {
            return;
        }
        state = next;
        ConnectionEvent event = new ConnectionEvent(kind, reason);
        List<Object> subscribed = List.copyOf(listeners.keySet());
        // After this event, so that the node's getters agree with the news.
        loop.event(() -> subscribed.forEach(key -> tell(key, event)));
    }

    private void tell(Object key, ConnectionEvent event) {
        Consumer<ConnectionEvent> listener = listeners.get(key);
        if (listener != null) {
            loop.guard("a listener on the connection", () -> listener.accept(event));
        }
    }
}
