package dev.replicheck.runtime.socket;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.ClientNode;
import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.internal.client.Client;
import dev.replicheck.runtime.internal.socket.Port;
import dev.replicheck.runtime.internal.socket.SocketEnvironment;
import dev.replicheck.runtime.internal.wire.Address;
import dev.replicheck.runtime.internal.wire.NameRule;
import dev.replicheck.runtime.internal.wire.Wire;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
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

    /** Starts a player's client with a token of its own, which no later process has. It connects in the background. */
    public static SocketClient connect(Game game, String player, InetSocketAddress... gateways) {
        return start(game, player, null, List.of(gateways));
    }

    /**
     * Starts a client that takes over the player's session if that has the same token, as after a restart of the
     * process. While a session lasts, any other token is refused.
     *
     * @param token a secret of the player's, such as a {@link UUID#randomUUID()} kept in a file
     */
    public static SocketClient connect(Game game, String player, UUID token, InetSocketAddress... gateways) {
        return start(game, player, requireNonNull(token, "token"), List.of(gateways));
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

    private static SocketClient start(
            Game game, String player, @Nullable UUID token, List<InetSocketAddress> gateways) {
        if (gateways.isEmpty()) {
            throw new IllegalArgumentException("A client needs the address of at least one gateway");
        }
        List<Address> addresses = gateways.stream().map(SocketNode::addressOf).toList();
        Port port = Port.forClient(NameRule.requireValid(player), localAddressFor(gateways));
        SocketEnvironment environment =
                new SocketEnvironment(player, port, port.address().getHostString(), null);
        return new SocketClient(
                new NodeThread<>(environment, () -> new Client(game, environment, addresses, token, Wire.PROTOCOL)));
    }

    /** Keeps the client's datagram socket off the network when all of its gateways are on this machine. */
    private static InetSocketAddress localAddressFor(List<InetSocketAddress> gateways) {
        InetAddress first = gateways.get(0).getAddress();
        boolean local = first != null
                && first.isLoopbackAddress()
                && gateways.stream().allMatch(gateway -> first.equals(gateway.getAddress()));
        return local ? new InetSocketAddress(first, 0) : new InetSocketAddress(0);
    }
}
