package dev.replicheck.runtime.socket;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.internal.coordinator.Coordinator;
import dev.replicheck.runtime.internal.game.GameDefinition;
import dev.replicheck.runtime.internal.gateway.Gateway;
import dev.replicheck.runtime.internal.link.CoordinatorLink;
import dev.replicheck.runtime.internal.socket.Port;
import dev.replicheck.runtime.internal.socket.SocketEnvironment;
import dev.replicheck.runtime.internal.socket.Tls;
import dev.replicheck.runtime.internal.socket.Transport;
import dev.replicheck.runtime.internal.wire.Address;
import dev.replicheck.runtime.internal.wire.NameRule;
import dev.replicheck.runtime.internal.worker.Worker;
import dev.replicheck.runtime.store.Store;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Starts a game's coordinator, workers and gateways, in one process or in many and in any order. It is immutable.
 *
 * <p>A server takes one port for both TCP and UDP, or any free one for port 0. It has the port when the call returns,
 * and joins the cluster in the background. A port that cannot be had is an {@link UncheckedIOException}.
 *
 * <p>Beyond loopback, servers need {@link #tls} or else {@link #plainText}, and a gateway needs a game with a {@linkplain
 * Game.Builder#login login check}. Without them, starting one throws {@link IllegalStateException} and binds nothing.
 */
public final class Servers {
    private static final int MIN_SECRET_LENGTH = 16;

    private final Game game;
    private final String secret;
    private final InetAddress bindAddress;
    private final @Nullable String advertisedHost;
    private final Transport transport;

    private Servers(
            Game game, String secret, InetAddress bindAddress, @Nullable String advertisedHost, Transport transport) {
        this.transport = transport;
        this.game = requireNonNull(game, "game");
        this.secret = secret;
        this.bindAddress = requireNonNull(bindAddress, "address");
        this.advertisedHost = advertisedHost;
    }

    /**
     * Describes servers that listen on the loopback interface only.
     *
     * @param secret what servers prove to each other that they know, of at least 16 characters
     */
    public static Servers of(Game game, String secret) {
        if (requireNonNull(secret, "The cluster's secret is null").strip().length() < MIN_SECRET_LENGTH) {
            throw new IllegalArgumentException(
                    "The cluster's secret needs at least " + MIN_SECRET_LENGTH + " characters");
        }
        return new Servers(game, secret, InetAddress.getLoopbackAddress(), null, Transport.LOOPBACK_ONLY);
    }

    /** Listens on another interface, or on all of them for the wildcard address. */
    public Servers bindTo(InetAddress address) {
        return new Servers(game, secret, address, advertisedHost, transport);
    }

    /** Sets the host name or address by which other servers reach these. The default is the one they are bound to. */
    public Servers advertise(String host) {
        return new Servers(game, secret, bindAddress, NameRule.requireValid(host), transport);
    }

    /**
     * Encrypts every stream with TLS 1.3. All of a cluster's servers need this, or none. A gateway's certificate must name
     * the host that clients dial. Between servers any certificate will do, since the secret vouches for it.
     *
     * @param certificates a PEM file with the servers' certificate, and then those that link it to its authority
     * @param key a PEM file with its private key, as PKCS #8 without a password. It can be the same file
     * @throws IllegalArgumentException if a file is not of that form, the two do not match, or the certificate has expired
     */
    public Servers tls(Path certificates, Path key) {
        return new Servers(game, secret, bindAddress, advertisedHost, Transport.of(Tls.forServers(certificates, key)));
    }

    /** Lets streams go beyond loopback unencrypted, where anyone on the way can read them and take them over. */
    public Servers plainText() {
        return new Servers(game, secret, bindAddress, advertisedHost, Transport.PLAIN_TEXT);
    }

    /** Starts the coordinator, of which a cluster has one. The caller closes the store, after the node. */
    public SocketServer coordinator(int port, Store store) {
        requireSafe(CoordinatorLink.COORDINATOR, null, false);
        SocketEnvironment environment = bind(CoordinatorLink.COORDINATOR, port, requireNonNull(store, "store"));
        return new SocketServer(new NodeThread<>(environment, () -> new Coordinator(game, environment, secret)));
    }

    /** Starts a worker, whose name is unique in the cluster. The caller closes the store, after the node. */
    public SocketWorker worker(String name, int port, InetSocketAddress coordinator, Store store) {
        if (bindAddress.isAnyLocalAddress() && advertisedHost == null) {
            throw new IllegalStateException(
                    name + " is bound to every interface, so advertise(host) must say where others reach it");
        }
        requireSafe(name, coordinator.getAddress(), false);
        Address to = SocketNode.addressOf(coordinator);
        SocketEnvironment environment = bind(name, port, requireNonNull(store, "store"));
        return new SocketWorker(new NodeThread<>(environment, () -> new Worker(game, environment, to, secret)));
    }

    /** Starts a gateway, whose name is unique in the cluster. Clients connect to its port. */
    public SocketServer gateway(String name, int port, InetSocketAddress coordinator) {
        requireSafe(name, coordinator.getAddress(), true);
        Address to = SocketNode.addressOf(coordinator);
        SocketEnvironment environment = bind(name, port, null);
        return new SocketServer(new NodeThread<>(environment, () -> new Gateway(game, environment, to, secret)));
    }

    private void requireSafe(String name, @Nullable InetAddress coordinator, boolean takesClients) {
        boolean listensBeyond = !bindAddress.isLoopbackAddress();
        List<String> missing = new ArrayList<>();
        if (listensBeyond && takesClients && GameDefinition.of(game).login() == null) {
            missing.add("Anyone could join under any name: add a check with Game.Builder.login(check).");
        }
        if (listensBeyond ? !transport.leavesLoopback() : !transport.mayDial(coordinator)) {
            missing.add("Anyone on the way could read and change its traffic: add Servers.tls(certificates, key), "
                    + "or on a network that you trust Servers.plainText().");
        }
        if (!missing.isEmpty()) {
            String reach = listensBeyond ? "listen on " + bindAddress.getHostAddress() : "dial the coordinator";
            throw new IllegalStateException(name + " does not start, since it is to " + reach + ", beyond loopback. "
                    + String.join(" ", missing));
        }
    }

    private SocketEnvironment bind(String name, int port, @Nullable Store store) {
        Port bound = Port.forServer(NameRule.requireValid(name), new InetSocketAddress(bindAddress, port));
        InetAddress reachable = bindAddress.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : bindAddress;
        return new SocketEnvironment(
                name, bound, advertisedHost == null ? reachable.getHostAddress() : advertisedHost, transport, store);
    }
}
