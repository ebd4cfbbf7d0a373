package dev.replicheck.simnet.internal.channel;

import dev.replicheck.simnet.internal.SimHost;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.channel.DefaultChannelPromise;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.socket.DatagramChannel;
import io.netty.channel.socket.ServerSocketChannel;
import io.netty.channel.socket.SocketChannel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;

/** Makes one host's channels, for whichever boot is current. */
public final class HostChannels {
    private final SimHost host;
    private Boot boot;

    public HostChannels(SimHost host) {
        this.host = host;
        boot = new Boot(host);
    }

    public void restart() {
        boot = new Boot(host);
    }

    public void resumeReading() {
        boot.resumeReading();
    }

    /** Buffers of this boot that have not been released. */
    public int liveBuffers() {
        return boot.allocator.live();
    }

    public int openChannels() {
        return host.isUp() ? boot.channels().size() : 0;
    }

    public EventLoopGroup eventLoopGroup() {
        return runningBoot().loop();
    }

    // These three do not refuse a host that is down, though its loop will. A bootstrap would report that on a real
    // thread.
    public SocketChannel newSocketChannel() {
        return new SimSocketChannel(latestBoot());
    }

    public ServerSocketChannel newServerSocketChannel() {
        return new SimServerSocketChannel(latestBoot(), SimSocketChannel::new);
    }

    public DatagramChannel newDatagramChannel() {
        return new SimDatagramChannel(latestBoot());
    }

    public Channel listen(int port, ChannelHandler initializer) {
        Channel server =
                new SimServerSocketChannel(runningBoot(), embedded() ? EmbeddedStream::new : SimSocketChannel::new);
        server.pipeline().addLast(new ChannelInboundHandlerAdapter() {
            @Override
            public void channelRead(ChannelHandlerContext context, Object child) {
                start((Channel) child, initializer);
            }
        });
        boot.loop().register(server);
        return bind(server, port);
    }

    public ChannelFuture connect(String hostName, int port, ChannelHandler initializer) {
        SocketAddress remote = InetSocketAddress.createUnresolved(hostName, port);
        if (embedded()) {
            return EmbeddedStream.dial(runningBoot(), remote, initializer);
        }
        Channel channel = new SimSocketChannel(runningBoot());
        start(channel, initializer);
        if (!channel.isRegistered()) {
            return new DefaultChannelPromise(channel, boot.loop());
        }
        // Later, as from a bootstrap: a caller that retries on failure must not recurse.
        ChannelPromise promise = channel.newPromise();
        boot.loop().execute(() -> channel.connect(remote, promise));
        return promise;
    }

    public Channel bindDatagrams(int port, ChannelHandler initializer) {
        if (!embedded()) {
            Channel channel = new SimDatagramChannel(runningBoot());
            start(channel, initializer);
            return bind(channel, port);
        }
        try {
            Channel channel = new EmbeddedDatagrams(
                    runningBoot(), host.stack().bindDatagrams(host.stack().address(port)));
            start(channel, initializer);
            return channel;
        } catch (BindException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }

    /** Closes every channel, so that handlers release what they hold. */
    public void closeAll() {
        if (host.isUp()) {
            host.world().runAs(host, true, () -> boot.channels().forEach(HostChannels::closeBeneathHandlers));
        }
    }

    /** What a crashed process held does not count. */
    public boolean holdsBuffers() {
        return host.isUp() && liveBuffers() > 0;
    }

    public void checkForLeaks() {
        if (holdsBuffers()) {
            throw new BufferLeak(host.name(), liveBuffers(), boot.allocator.oldestSite());
        }
    }

    /** As an event loop closes channels when it shuts down: a handler's graceful close would need time to pass. */
    private static void closeBeneathHandlers(Channel channel) {
        channel.unsafe().close(channel.unsafe().voidPromise());
    }

    Boot runningBoot() {
        host.world().checkThread();
        if (!host.isUp()) {
            throw new IllegalStateException(host.name() + " has crashed, so it has no channels until it restarts");
        }
        return boot;
    }

    private Boot latestBoot() {
        host.world().checkThread();
        return boot;
    }

    private boolean embedded() {
        return host.world().endpoints().areEmbedded();
    }

    private void start(Channel channel, ChannelHandler initializer) {
        if (channel instanceof EmbeddedEndpoint endpoint) {
            host.world().runAs(host, true, () -> endpoint.start(initializer));
        } else {
            channel.pipeline().addLast(initializer);
            boot.loop().register(channel);
        }
    }

    private Channel bind(Channel channel, int port) {
        ChannelPromise bound = channel.newPromise();
        host.world().runAs(host, true, () -> channel.bind(host.stack().address(port), bound));
        if (bound.cause() instanceof IOException cause) {
            channel.close();
            throw new UncheckedIOException(cause.getMessage(), cause);
        }
        return channel;
    }
}
