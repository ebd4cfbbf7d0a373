package dev.replicheck.simnet.internal.channel;

import dev.replicheck.simnet.internal.scheduler.Machine;
import dev.replicheck.simnet.internal.socket.Binding;
import dev.replicheck.simnet.internal.socket.NetworkStack;
import dev.replicheck.simnet.internal.socket.StreamSocket;
import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.channel.DefaultChannelPromise;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.channel.socket.DatagramChannel;
import io.netty.channel.socket.ServerSocketChannel;
import io.netty.channel.socket.SocketChannel;
import io.netty.resolver.AddressResolverGroup;
import io.netty.util.Timer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;

/** Makes one host's channels, for whichever boot is current. */
public final class HostChannels {
    private final Machine host;
    private final NetworkStack stack;
    private final EmbeddedChannels embedded;
    private NettyProcess process;

    public HostChannels(NetworkStack stack, EmbeddedChannels embedded) {
        this.stack = stack;
        this.embedded = embedded;
        host = stack.host();
        process = new NettyProcess(stack, embedded);
    }

    public void restart() {
        process = new NettyProcess(stack, embedded);
    }

    /** Buffers of the running process that have not been released. */
    public int liveBuffers() {
        return host.isUp() ? process.allocator.live() : 0;
    }

    public int openChannels() {
        return host.isUp() ? process.channels().size() : 0;
    }

    public EventLoopGroup eventLoopGroup() {
        return runningProcess().loop();
    }

    // These three do not refuse a host that is down, though its loop will. A bootstrap would report that on a real
    // thread.
    public SocketChannel newSocketChannel() {
        return new SimSocketChannel(latestProcess());
    }

    public ServerSocketChannel newServerSocketChannel() {
        return new SimServerSocketChannel(latestProcess(), SimSocketChannel::new);
    }

    public DatagramChannel newDatagramChannel() {
        return new SimDatagramChannel(latestProcess());
    }

    public Bootstrap bootstrap(ChannelFactory<? extends Channel> factory) {
        HostResolver resolver = new HostResolver(stack);
        return resolver.bootstrap()
                .group(eventLoopGroup())
                .channelFactory(factory)
                .resolver(resolver);
    }

    public ServerBootstrap serverBootstrap() {
        ChannelFactory<ServerSocketChannel> factory = this::newServerSocketChannel;
        return new HostResolver(stack).serverBootstrap().group(eventLoopGroup()).channelFactory(factory);
    }

    public AddressResolverGroup<InetSocketAddress> resolver() {
        return new HostResolver(stack);
    }

    public Timer timer() {
        return new NettyTimer(host);
    }

    public Channel listen(int port, ChannelHandler initializer) {
        Channel server = new SimServerSocketChannel(
                runningProcess(), embedded.areHandedOut() ? EmbeddedEndpoint::new : SimSocketChannel::new);
        server.pipeline().addLast(new ChannelInboundHandlerAdapter() {
            @Override
            public void channelRead(ChannelHandlerContext context, Object child) {
                start((Channel) child, initializer);
            }
        });
        process.loop().register(server);
        return bind(server, port);
    }

    public ChannelFuture connect(String hostName, int port, ChannelHandler initializer) {
        if (embedded.areHandedOut()) {
            return EmbeddedEndpoint.dial(runningProcess(), hostName, port, initializer);
        }
        Channel channel = new SimSocketChannel(runningProcess());
        start(channel, initializer);
        if (!channel.isRegistered()) {
            return new DefaultChannelPromise(channel, process.loop());
        }
        // Later, as from a bootstrap: a caller that retries on failure must not recurse.
        ChannelPromise promise = channel.newPromise();
        process.loop().execute(() -> {
            try {
                channel.connect(new InetSocketAddress(HostResolver.resolve(stack, hostName), port), promise);
            } catch (UnknownHostException e) {
                promise.tryFailure(e);
                channel.close();
            }
        });
        return promise;
    }

    public Channel bindDatagrams(int port, ChannelHandler initializer) {
        if (!embedded.areHandedOut()) {
            Channel channel = new SimDatagramChannel(runningProcess());
            start(channel, initializer);
            return bind(channel, port);
        }
        try {
            Channel channel = new EmbeddedEndpoint(
                    runningProcess(), stack.bindDatagrams(NetworkStack.wildcard(port), Binding.Reuse.NONE));
            start(channel, initializer);
            return channel;
        } catch (BindException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }

    /** Joins a user's channel on this host and one on another by a stream that is open at once. */
    public void join(EmbeddedChannel own, HostChannels peer, EmbeddedChannel other) {
        if (own == other || !own.isActive() || !other.isActive()) {
            throw new IllegalArgumentException("A link joins two different channels, both registered and open");
        }
        NettyProcess client = runningProcess();
        NettyProcess server = peer.runningProcess();
        StreamSocket socket = stack.pairWith(peer.stack);
        JoinedChannel.attach(client, own, socket);
        JoinedChannel.attach(server, other, socket.peer());
    }

    /** Closes every channel, so that handlers release what they hold. */
    public void closeAll() {
        if (host.isUp()) {
            host.scheduler().runAs(host, true, () -> process.channels().forEach(NettyProcess::closeBeneathHandlers));
        }
    }

    /** Describes the buffers that are live. */
    public AssertionError leak() {
        return new BufferLeak(host.name(), liveBuffers(), process.allocator.oldestSite());
    }

    private NettyProcess runningProcess() {
        host.scheduler().checkThread();
        if (!host.isUp()) {
            throw new IllegalStateException(host.name() + " has crashed, so it has no channels until it restarts");
        }
        return process;
    }

    private NettyProcess latestProcess() {
        host.scheduler().checkThread();
        return process;
    }

    private void start(Channel channel, ChannelHandler initializer) {
        if (channel instanceof EmbeddedEndpoint endpoint) {
            host.scheduler().runAs(host, true, () -> endpoint.start(initializer));
        } else {
            channel.pipeline().addLast(initializer);
            process.loop().register(channel);
        }
    }

    private Channel bind(Channel channel, int port) {
        ChannelPromise bound = channel.newPromise();
        host.scheduler().runAs(host, true, () -> channel.bind(NetworkStack.wildcard(port), bound));
        if (bound.cause() instanceof IOException cause) {
            channel.close();
            throw new UncheckedIOException(cause.getMessage(), cause);
        }
        return channel;
    }
}
