package dev.replicheck.runtime.socket;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.internal.coordinator.Coordinator;
import dev.replicheck.runtime.internal.gateway.Gateway;
import dev.replicheck.runtime.internal.socket.Port;
import dev.replicheck.runtime.internal.socket.SocketEnvironment;
import dev.replicheck.runtime.internal.wire.Address;
import dev.replicheck.runtime.internal.wire.NameRule;
import dev.replicheck.runtime.internal.worker.Worker;
import dev.replicheck.runtime.store.Store;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/**
 * Starts a game's coordinator, workers and gateways, in one process or in many and in any order. It is immutable.
 *
 * <p>A server takes one port for both TCP and UDP, or any free one for port 0. It has the port when the call returns,
 * and joins the cluster in the background. A port that cannot be had is an {@link UncheckedIOException}.
 */
public final class Servers {
    private static final int MIN_SECRET_LENGTH = 16;

    private final Game game;
    private final String secret;
    private final InetAddress bindAddress;
    private final @Nullable String advertisedHost;

    private Servers(Game game, String secret, InetAddress bindAddress, @Nullable String advertisedHost) {
        this.game = requireNonNull(game, "game");
        this.secret = secret;
        this.bindAddress = requireNonNull(bindAddress, "address");
        this.advertisedHost = advertisedHost;
    }

    /**
     * Describes servers that listen on the loopback interface only.
     *
     * @param secret what workers and gateways prove that they know in order to join, of at least 16 characters
     */
    public static Servers of(Game game, String secret) {
        if (requireNonNull(secret, "The cluster's secret is null").strip().length() < MIN_SECRET_LENGTH) {
            throw new IllegalArgumentException(
                    "The cluster's secret needs at least " + MIN_SECRET_LENGTH + " characters");
        }
        return new Servers(game, secret, InetAddress.getLoopbackAddress(), null);
    }

    /** Listens on another interface, or on all of them for the wildcard address. */
    public Servers bindTo(InetAddress address) {
        return new Servers(game, secret, address, advertisedHost);
    }

    /** Sets the host name or address by which other servers reach these. The default is the one they are bound to. */
    public Servers advertise(String host) {
        return new Servers(game, secret, bindAddress, NameRule.requireValid(host));
    }

    /** Starts the coordinator, of which a cluster has one. The caller closes the store, after the node. */
    public SocketServer coordinator(int port, Store store) {
        SocketEnvironment environment = bind("coordinator", port, requireNonNull(store, "store"));
        return new SocketServer(new NodeThread<>(environment, () -> new Coordinator(game, environment, secret)));
    }

    /** Starts a worker, whose name is unique in the cluster. The caller closes the store, after the node. */
    public SocketWorker worker(String name, int port, InetSocketAddress coordinator, Store store) {
        Address to = SocketNode.addressOf(coordinator);
        if (bindAddress.isAnyLocalAddress() && advertisedHost == null) {
            throw new IllegalStateException(
                    name + " is bound to every interface, so advertise(host) must say where others reach it");
        }
        SocketEnvironment environment = bind(name, port, requireNonNull(store, "store"));
        return new SocketWorker(new NodeThread<>(environment, () -> new Worker(game, environment, to, secret)));
    }

    /** Starts a gateway, whose name is unique in the cluster. Clients connect to its port. */
    public SocketServer gateway(String name, int port, InetSocketAddress coordinator) {
        Address to = SocketNode.addressOf(coordinator);
        SocketEnvironment environment = bind(name, port, null);
        return new SocketServer(new NodeThread<>(environment, () -> new Gateway(game, environment, to, secret)));
    }

    private SocketEnvironment bind(String name, int port, @Nullable Store store) {
        Port bound = Port.forServer(NameRule.requireValid(name), new InetSocketAddress(bindAddress, port));
        InetAddress reachable = bindAddress.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : bindAddress;
        return new SocketEnvironment(
                name, bound, advertisedHost == null ? reachable.getHostAddress() : advertisedHost, store);
    }
}
