package dev.replicheck.runtime.socket;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.ClientNode;
import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.LoginCheck;
import dev.replicheck.runtime.internal.client.Client;
import dev.replicheck.runtime.internal.socket.Port;
import dev.replicheck.runtime.internal.socket.SocketEnvironment;
import dev.replicheck.runtime.internal.socket.Tls;
import dev.replicheck.runtime.internal.socket.Transport;
import dev.replicheck.runtime.internal.wire.Address;
import dev.replicheck.runtime.internal.wire.NameRule;
import dev.replicheck.runtime.internal.wire.Wire;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A running client. It dials its gateways in turn, and again whenever the connection breaks. Its entities belong to its
 * thread: touch them only inside {@link #run} or {@link #call}.
 */
public final class SocketClient extends SocketNode {
    private final NodeThread<Client> thread;

    private SocketClient(NodeThread<Client> thread) {
        super(thread);
        this.thread = thread;
    }

    /** Starts to describe a player's client, for one that needs credentials or TLS. */
    public static Builder of(Game game, String player) {
        return new Builder(requireNonNull(game, "game"), NameRule.requireValid(player));
    }

    /** Starts a player's client on loopback, with a token that no later process has. It connects in the background. */
    public static SocketClient connect(Game game, String player, InetSocketAddress... gateways) {
        return of(game, player).connect(gateways);
    }

    /** Starts a client on loopback with a {@linkplain Builder#token token} that you keep. */
    public static SocketClient connect(Game game, String player, UUID token, InetSocketAddress... gateways) {
        return of(game, player).token(token).connect(gateways);
    }

    /** Runs code on the client's thread and waits for it. What it throws reaches the caller. */
    public void run(Consumer<? super ClientNode> code) {
        thread.run(() -> code.accept(thread.node().node()));
    }

    /** As {@link #run}, and returns the code's result. */
    public <T extends @Nullable Object> T call(Function<? super ClientNode, T> code) {
        return thread.call(() -> code.apply(thread.node().node()));
    }

    /** Says goodbye, which ends the player's session, and closes. */
    public void leave() {
        thread.end(thread.node()::leave);
    }

    /** Keeps the client's datagram socket off the network when all of its gateways are on this machine. */
    private static InetSocketAddress localAddressFor(List<InetSocketAddress> gateways) {
        InetAddress first = gateways.get(0).getAddress();
        boolean local = first != null
                && first.isLoopbackAddress()
                && gateways.stream().allMatch(gateway -> first.equals(gateway.getAddress()));
        return local ? new InetSocketAddress(first, 0) : new InetSocketAddress(0);
    }

    /** Collects how a client connects. */
    public static final class Builder {
        private final Game game;
        private final String player;
        private @Nullable UUID token;
        private Supplier<String> credentials = () -> "";
        private Transport transport = Transport.LOOPBACK_ONLY;

        private Builder(Game game, String player) {
            this.game = game;
            this.player = player;
        }

        /** Sets what the game's {@link LoginCheck} is shown, of at most 16 KiB. */
        public Builder credentials(String proof) {
            requireNonNull(proof, "credentials");
            return credentials(() -> proof);
        }

        /** Sets credentials that expire. They are fetched at each dial, on the client's thread, so that must not block. */
        public Builder credentials(Supplier<String> latest) {
            credentials = requireNonNull(latest, "credentials");
            return this;
        }

        /**
         * Takes over the player's session if that has the same token, as after a restart of the process. While a session
         * lasts, any other token is turned away.
         *
         * @param secret such as a {@link UUID#randomUUID()} kept in a file
         */
        public Builder token(UUID secret) {
            token = requireNonNull(secret, "token");
            return this;
        }

        /** Uses TLS, and accepts a gateway only if an authority that the JDK trusts has certified the host that is dialled. */
        public Builder tls() {
            transport = Transport.of(Tls.forClients(null));
            return this;
        }

        /** As {@link #tls()}, but trusts only what a PEM file holds: your own authority, or the gateway's certificate. */
        public Builder tls(Path trusted) {
            transport = Transport.of(Tls.forClients(requireNonNull(trusted, "trusted")));
            return this;
        }

        /** Dials beyond loopback unencrypted, where anyone on the way can read the credentials and play as the player. */
        public Builder plainText() {
            transport = Transport.PLAIN_TEXT;
            return this;
        }

        /**
         * Starts the client, which connects in the background.
         *
         * @throws IllegalStateException if a gateway is beyond loopback, and neither TLS nor plain text was chosen
         */
        public SocketClient connect(InetSocketAddress... gateways) {
            if (gateways.length == 0) {
                throw new IllegalArgumentException("A client needs the address of at least one gateway");
            }
            for (InetSocketAddress gateway : gateways) {
                if (!transport.mayDial(gateway.getAddress())) {
                    throw new IllegalStateException(player + " does not dial " + gateway.getHostString()
                            + ", which is beyond loopback, unencrypted. Use SocketClient.of(game, player).tls().connect(...), "
                            + "or on a network that you trust plainText() in place of tls().");
                }
            }
            List<Address> addresses =
                    Stream.of(gateways).map(SocketNode::addressOf).toList();
            Port port = Port.forClient(player, localAddressFor(List.of(gateways)));
            SocketEnvironment environment =
                    new SocketEnvironment(player, port, port.address().getHostString(), transport, null);
            return new SocketClient(new NodeThread<>(
                    environment, () -> new Client(game, environment, addresses, token, credentials, Wire.PROTOCOL)));
        }
    }
}
