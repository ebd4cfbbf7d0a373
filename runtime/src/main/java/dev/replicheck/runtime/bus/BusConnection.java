package dev.replicheck.runtime.bus;

/** A handler's place on a bus. */
public interface BusConnection {
    /** Removes the handler. It is not called again, even by a dispatch under way. A second call does nothing. */
    void disconnect();

    /** Returns whether the handler is still on the bus. */
    boolean isConnected();
}
