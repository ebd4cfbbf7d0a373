package dev.replicheck.testkit.internal.network;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.internal.node.ByteStream;
import dev.replicheck.runtime.internal.wire.Address;
import dev.replicheck.simnet.Cancellable;
import dev.replicheck.simnet.internal.SimHost;
import dev.replicheck.simnet.internal.socket.Binding;
import dev.replicheck.simnet.internal.socket.Datagram;
import dev.replicheck.simnet.internal.socket.ListeningSocket;
import dev.replicheck.simnet.internal.socket.NetworkStack;
import dev.replicheck.simnet.internal.socket.PacketSocket;
import dev.replicheck.simnet.internal.socket.StreamSocket;
import dev.replicheck.testkit.internal.plan.Times;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One process's sockets on a simulated host, with no Netty in between. */
final class SimulatedNetwork implements NodeNetwork {
    /** Netty's default, so that both kinds of simulated network give up alike. */
    private static final long CONNECT_TIMEOUT = 30 * Times.SECOND;

    private final SimHost host;
    private final NetworkStack stack;
    private @Nullable ListeningSocket listener;
    private @Nullable PacketSocket datagrams;

    SimulatedNetwork(SimHost host) {
        this.host = host;
        stack = host.stack();
    }

    @Override
    public void listen(Consumer<ByteStream> onOpen) {
        try {
            Binding port = stack.bindStream(NetworkStack.wildcard(PORT), new Binding.Reuse(true, false));
            ListeningSocket socket = stack.listen(port, ListeningSocket.LONGEST_BACKLOG);
            listener = socket;
            socket.onChange(() -> {
                while (socket.canAccept()) {
                    SimulatedStream.open(requireNonNull(socket.accept()), onOpen);
                }
            });
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }

    // In an event of its own, by when a host that is made at this same instant exists.
    @Override
    public void connect(Address to, Consumer<ByteStream> onOpen, Runnable onFailure) {
        host.schedule(0, 0, () -> {
            try {
                dial(new InetSocketAddress(stack.resolve(to.host()), to.port()), onOpen, onFailure);
            } catch (IOException e) {
                onFailure.run();
            }
        });
    }

    private void dial(InetSocketAddress to, Consumer<ByteStream> onOpen, Runnable onFailure) throws IOException {
        StreamSocket socket = stack.connect(to, null);
        Runnable fail = () -> {
            socket.onChange(() -> {});
            socket.close(false);
            onFailure.run();
        };
        Cancellable timeout = host.schedule(CONNECT_TIMEOUT, 0, fail);
        socket.onChange(() -> {
            if (socket.hasConnected()) {
                timeout.cancel();
                SimulatedStream.open(socket, onOpen);
            } else if (socket.error() != null) {
                timeout.cancel();
                fail.run();
            }
        });
    }

    @Override
    public void openDatagrams(BiConsumer<byte[], InetSocketAddress> receiver) {
        try {
            PacketSocket socket =
                    stack.bindDatagrams(NetworkStack.wildcard(listener == null ? 0 : PORT), Binding.Reuse.NONE);
            datagrams = socket;
            socket.onChange(() -> receive(socket, receiver));
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }

    private static void receive(PacketSocket socket, BiConsumer<byte[], InetSocketAddress> receiver) {
        try {
            while (socket.canReceive() && socket.mayRead()) {
                Datagram datagram = requireNonNull(socket.receive());
                receiver.accept(datagram.payload(), datagram.sender());
            }
        } catch (IOException e) {
            throw new UncheckedIOException("Only a connected socket hears of a refusal", e);
        }
    }

    @Override
    public void sendDatagram(byte[] datagram, InetSocketAddress to) {
        try {
            requireNonNull(datagrams).send(datagram, to);
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }

    @Override
    public InetSocketAddress resolve(Address address) {
        return host.address(address.host(), address.port());
    }

    @Override
    public void close() {
        if (listener != null) {
            listener.close();
        }
        if (datagrams != null) {
            datagrams.close("the socket was closed");
        }
    }
}
