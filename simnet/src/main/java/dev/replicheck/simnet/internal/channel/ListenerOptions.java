package dev.replicheck.simnet.internal.channel;

import dev.replicheck.simnet.internal.link.StreamSocket;
import java.io.IOException;
import java.net.ServerSocket;

/** Holds a listener's options in the shape that Netty's config class wants. It never opens a real socket. */
final class ListenerOptions extends ServerSocket {
    private int receiveBufferSize = StreamSocket.DEFAULT_BUFFER_SIZE;
    private boolean reuseAddress = true;

    private ListenerOptions() throws IOException {}

    static ListenerOptions create() {
        try {
            return new ListenerOptions();
        } catch (IOException e) {
            throw new AssertionError("An unbound server socket does no I/O", e);
        }
    }

    @Override
    public synchronized int getReceiveBufferSize() {
        return receiveBufferSize;
    }

    @Override
    public synchronized void setReceiveBufferSize(int value) {
        receiveBufferSize = StreamOptions.positive(value);
    }

    @Override
    public boolean getReuseAddress() {
        return reuseAddress;
    }

    @Override
    public void setReuseAddress(boolean value) {
        reuseAddress = value;
    }
}
