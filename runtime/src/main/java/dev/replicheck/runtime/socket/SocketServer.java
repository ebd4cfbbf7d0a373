package dev.replicheck.runtime.socket;

import dev.replicheck.runtime.internal.wire.Address;
import java.net.InetSocketAddress;

/** A running coordinator, gateway or worker. */
public sealed class SocketServer extends SocketNode permits SocketWorker {
    private final Address address;

    SocketServer(NodeThread<?> thread) {
        super(thread);
        address = thread.address();
    }

    /** Returns where this server is reached: its advertised host, and the port that it took. */
    public final InetSocketAddress address() {
        return new InetSocketAddress(address.host(), address.port());
    }
}
