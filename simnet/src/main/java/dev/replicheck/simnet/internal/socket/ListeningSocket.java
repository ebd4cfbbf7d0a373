package dev.replicheck.simnet.internal.socket;

import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** A port that takes connections. The handshake ends without the process, so a paused server still connects. */
public final class ListeningSocket extends Socket {
    private final ArrayDeque<StreamSocket> backlog = new ArrayDeque<>(2);

    ListeningSocket(NetworkStack stack, InetSocketAddress localAddress) {
        super(stack, localAddress);
    }

    public boolean canAccept() {
        return !backlog.isEmpty();
    }

    public @Nullable StreamSocket accept() {
        return backlog.poll();
    }

    /** Frees the port and resets the connections that nobody accepted. */
    public void close() {
        stack.listeners.remove(localAddress().getPort(), this);
        backlog.forEach(socket -> socket.close(true));
        backlog.clear();
    }

    void offer(StreamSocket socket) {
        backlog.add(socket);
        signal();
    }
}
