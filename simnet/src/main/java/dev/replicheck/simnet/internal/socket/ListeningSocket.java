package dev.replicheck.simnet.internal.socket;

import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** A port that takes connections. The handshake ends without the process, so a paused server still connects. */
public final class ListeningSocket extends Socket {
    private final Binding binding;
    private final ArrayDeque<StreamSocket> backlog = new ArrayDeque<>(2);
    private int receiveBufferSize = StreamSocket.DEFAULT_BUFFER_SIZE;

    ListeningSocket(NetworkStack stack, Binding binding) {
        super(stack, binding.address());
        this.binding = binding;
        binding.receiver = this;
    }

    /** Sets what new connections start with. */
    public void receiveBufferSize(int bytes) {
        receiveBufferSize = bytes;
    }

    public boolean canAccept() {
        return !backlog.isEmpty();
    }

    public @Nullable StreamSocket accept() {
        return backlog.poll();
    }

    /** Stops listening, and resets the connections that nobody accepted. */
    public void close() {
        if (binding.receiver == this) {
            binding.receiver = null;
            binding.release();
            backlog.forEach(socket -> socket.close(true));
            backlog.clear();
        }
    }

    void offer(StreamSocket socket) {
        socket.hold(binding.share());
        socket.receiveBufferSize = receiveBufferSize;
        backlog.add(socket);
        signal();
    }
}
