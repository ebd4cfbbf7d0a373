package dev.replicheck.testkit.internal.network;

import dev.replicheck.runtime.internal.wire.Address;
import dev.replicheck.simnet.internal.SimHost;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** One process's sockets on a simulated host. */
final class SimulatedNetwork implements NodeNetwork {
    private final SimHost host;
    private @Nullable Channel listener;
    private @Nullable Channel datagrams;

    SimulatedNetwork(SimHost host) {
        this.host = host;
    }

    @Override
    public void listen(ChannelHandler initializer) {
        listener = host.listen(PORT, initializer);
    }

    @Override
    public void connect(Address to, ChannelHandler initializer, Runnable onFailure) {
        host.connect(to.host(), to.port(), initializer).addListener(attempt -> {
            if (!attempt.isSuccess()) {
                onFailure.run();
            }
        });
    }

    @Override
    public void openDatagrams(ChannelHandler handler) {
        datagrams = host.bindDatagrams(listener == null ? 0 : PORT, handler);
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
