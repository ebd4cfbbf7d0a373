package dev.replicheck.testkit.internal.cluster;

import dev.replicheck.runtime.internal.wire.Address;
import dev.replicheck.testkit.internal.loopback.HostSockets;
import io.netty.channel.ChannelHandler;
import java.net.InetSocketAddress;

/** One process's sockets when they are real. */
record LoopbackNetwork(HostSockets sockets) implements NodeNetwork {
    @Override
    public void listen(ChannelHandler initializer) {
        sockets.listen(initializer);
    }

    @Override
    public void connect(Address to, ChannelHandler initializer, Runnable onFailure) {
        sockets.connect(to, initializer, onFailure);
    }

    @Override
    public void openDatagrams(ChannelHandler handler) {
        sockets.openDatagrams(handler);
    }

    @Override
    public InetSocketAddress resolve(Address address) {
        return sockets.resolve(address);
    }

    @Override
    public void close() {
        sockets.close();
    }
}
