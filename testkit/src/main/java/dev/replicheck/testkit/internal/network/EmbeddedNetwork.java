package dev.replicheck.testkit.internal.network;

import dev.replicheck.runtime.internal.node.ByteStream;
import dev.replicheck.runtime.internal.socket.NettyDatagrams;
import dev.replicheck.runtime.internal.socket.NettyStream;
import dev.replicheck.runtime.internal.wire.Address;
import dev.replicheck.simnet.internal.SimHost;
import io.netty.channel.Channel;
import java.net.InetSocketAddress;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One process's sockets as Netty's channels on a simulated host, so that faults also meet the code that real ones use. */
final class EmbeddedNetwork implements NodeNetwork {
    private final SimHost host;
    private final NettyDatagrams port = new NettyDatagrams();
    private @Nullable Channel listener;
    private @Nullable Channel datagrams;

    EmbeddedNetwork(SimHost host) {
        this.host = host;
    }

    @Override
    public void listen(Consumer<ByteStream> onOpen) {
        listener = host.listen(PORT, NettyStream.initializer(onOpen));
    }

    @Override
    public void connect(Address to, Consumer<ByteStream> onOpen, Runnable onFailure) {
        host.connect(to.host(), to.port(), NettyStream.initializer(onOpen)).addListener(attempt -> {
            if (!attempt.isSuccess()) {
                host.schedule(0, 0, onFailure);
            }
        });
    }

    @Override
    public void openDatagrams(BiConsumer<byte[], InetSocketAddress> receiver) {
        datagrams = host.bindDatagrams(listener == null ? 0 : PORT, port.handler(receiver));
    }

    @Override
    public void sendDatagram(byte[] datagram, InetSocketAddress to) {
        port.send(datagram, to);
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
            datagrams.close();
        }
    }
}
