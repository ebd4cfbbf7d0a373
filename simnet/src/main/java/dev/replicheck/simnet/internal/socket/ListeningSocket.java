package dev.replicheck.simnet.internal.socket;

import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** A port that takes connections. The handshake ends without the process, so a paused server still connects. */
public final class ListeningSocket extends Socket {
    /** Linux's {@code somaxconn}. */
    public static final int LONGEST_BACKLOG = 4_096;

    private final Binding binding;
    private final int backlogLimit;
    private final ArrayDeque<StreamSocket> backlog = new ArrayDeque<>(2);
    private int receiveBufferSize = StreamSocket.DEFAULT_BUFFER_SIZE;

    ListeningSocket(NetworkStack stack, Binding binding, int backlogLimit) {
        super(stack, binding.address());
        this.binding = binding;
        this.backlogLimit = Math.min(backlogLimit, LONGEST_BACKLOG);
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
        boolean wasFull = isFull();
        StreamSocket accepted = backlog.poll();
        if (wasFull) {
            stack.network.resumeStreams();
        }
        return accepted;
    }

    /** Stops listening, and resets the connections that nobody accepted. */
    public void close() {
        if (binding.receiver == this) {
            binding.receiver = null;
            binding.release();
            backlog.forEach(socket -> socket.close(true));
            if (isFull()) {
                stack.network.resumeStreams();
            }
            backlog.clear();
        }
    }

    /** Linux holds one connection more than it was asked to. */
    boolean isFull() {
        return backlog.size() > backlogLimit;
    }

    void offer(StreamSocket socket) {
        socket.hold(binding.share());
        socket.receiveBufferSize = receiveBufferSize;
        backlog.add(socket);
        signal();
    }
}
