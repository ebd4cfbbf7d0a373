package dev.replicheck.runtime.internal.socket;

import io.netty.util.NetUtil;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.nio.channels.Channel;
import java.nio.channels.DatagramChannel;
import java.nio.channels.ServerSocketChannel;
import org.jspecify.annotations.Nullable;

/**
 * A port, held for datagrams and, on a server, for streams too. It is bound before Netty gets the sockets, so that its
 * number, or the reason why it cannot be had, is known at once.
 */
public record Port(InetSocketAddress address, @Nullable ServerSocketChannel streams, DatagramChannel datagrams) {
    private static final int TRIES_FOR_ANY_PORT = 32;

    /** Binds a server's port, or any free one for 0. */
    public static Port forServer(String node, InetSocketAddress wanted) {
        for (int tries = 1; ; tries++) {
            try {
                return bindBoth(wanted);
            } catch (IOException e) {
                // The number that the system picks for TCP may be taken for UDP.
                if (!(e instanceof BindException) || wanted.getPort() != 0 || tries == TRIES_FOR_ANY_PORT) {
                    throw failure(node, wanted, e);
                }
            }
        }
    }

    /** Binds a port for datagrams alone. */
    public static Port forClient(String node, InetSocketAddress wanted) {
        try {
            DatagramChannel datagrams = bindDatagrams(wanted);
            return new Port((InetSocketAddress) datagrams.getLocalAddress(), null, datagrams);
        } catch (IOException e) {
            throw failure(node, wanted, e);
        }
    }

    public void close() {
        try (Channel first = streams;
                Channel second = datagrams) {
            // Both are closed, even if one throws.
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Port bindBoth(InetSocketAddress wanted) throws IOException {
        ServerSocketChannel streams = ServerSocketChannel.open();
        try {
            streams.bind(wanted, NetUtil.SOMAXCONN);
            InetSocketAddress bound =
                    new InetSocketAddress(wanted.getAddress(), streams.socket().getLocalPort());
            return new Port(bound, streams, bindDatagrams(bound));
        } catch (IOException e) {
            streams.close();
            throw e;
        }
    }

    private static DatagramChannel bindDatagrams(InetSocketAddress address) throws IOException {
        DatagramChannel datagrams = DatagramChannel.open();
        try {
            return datagrams.bind(address);
        } catch (IOException e) {
            datagrams.close();
            throw e;
        }
    }

    private static UncheckedIOException failure(String node, InetSocketAddress wanted, IOException cause) {
        return new UncheckedIOException(
                node + " cannot listen on " + NetUtil.toSocketAddressString(wanted) + " (TCP and UDP): "
                        + cause.getMessage(),
                cause);
    }
}
