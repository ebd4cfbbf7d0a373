package dev.replicheck.runtime.socket;

import dev.replicheck.runtime.internal.wire.Address;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Optional;

/**
 * A node that runs on real sockets, on a thread of its own, which keeps the JVM alive until the node stops. Any thread
 * may call these methods. An interrupt ends a wait with an {@link IllegalStateException}, and stays set.
 */
public abstract sealed class SocketNode implements AutoCloseable permits SocketServer, SocketClient {
    private final NodeThread<?> thread;

    SocketNode(NodeThread<?> thread) {
        this.thread = thread;
    }

    /** Returns the node's name. A client's is its player's. */
    public final String name() {
        return thread.name();
    }

    /**
     * Waits until the node has joined the cluster.
     *
     * @throws IllegalStateException with the reason if it was refused for good, as for a wrong secret or another schema, or with
     *     what it still waits for when the time is up; the node stays open either way
     */
    public final void awaitReady(Duration limit) {
        if (!thread.await(this::isReadyUnlessRefused, limit)) {
            throw new IllegalStateException(name() + " is not ready after " + limit.toMillis() + " ms"
                    + pendingWork().map(work -> ": " + work).orElse(""));
        }
    }

    /** Says what a running node is waiting for, such as a connection, a save or an entity that cannot migrate. */
    public final Optional<String> pendingWork() {
        return thread.call(() -> Optional.ofNullable(thread.node().pendingWork()));
    }

    /** Waits until the node has stopped and its port is free, and returns whether it has. */
    public final boolean awaitStop(Duration limit) {
        return thread.awaitEnd(limit);
    }

    /**
     * Stops at once and frees the port. To the cluster this is a crash: a worker's unsaved writes are lost, and a
     * client's session stays open for its grace. Closing again does nothing.
     */
    @Override
    public final void close() {
        thread.end(thread.node()::halt);
    }

    @Override
    public final String toString() {
        return name();
    }

    static Address addressOf(InetSocketAddress peer) {
        if (peer.getPort() == 0) {
            throw new IllegalArgumentException("Nothing can be reached at " + peer + ": give the port that it took");
        }
        return new Address(peer.getHostString(), peer.getPort());
    }

    private boolean isReadyUnlessRefused() {
        if (thread.node().isReady()) {
            return true;
        }
        String refusal = thread.node().finalRefusal();
        if (refusal != null) {
            throw new IllegalStateException(name() + " was refused: " + refusal);
        }
        return false;
    }
}
