package dev.replicheck.runtime.internal.socket;

import static java.util.Objects.requireNonNull;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.FixedRecvByteBufAllocator;
import io.netty.channel.ServerChannel;
import io.netty.channel.socket.nio.NioDatagramChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.resolver.NoopAddressResolverGroup;
import java.net.InetSocketAddress;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** One node's sockets on an event loop. Use it on that loop; no handler runs inside the call that installs it. */
public final class NioSockets {
    private static final int CONNECT_TIMEOUT_MILLIS = 4000;

    private final EventLoop loop;
    private final Port port;
    private final Consumer<Channel> prepare;
    private final Set<Channel> open = new LinkedHashSet<>();
    private final Set<Channel> bound = new LinkedHashSet<>();
    private final NettyDatagrams datagrams = new NettyDatagrams();
    private boolean closed;

    /** Creates sockets that are each shown to {@code prepare} before they get the node's handler. */
    public NioSockets(EventLoop loop, Port port, Consumer<Channel> prepare) {
        this.loop = loop;
        this.port = port;
        this.prepare = prepare;
    }

    public InetSocketAddress localAddress() {
        return port.address();
    }

    /** Returns the open channels that carry the node's data. */
    public List<Channel> channels() {
        return List.copyOf(open);
    }

    public void listen(ChannelHandler initializer) {
        ChannelFactory<ServerChannel> listener = () -> new NioServerSocketChannel(requireNonNull(port.streams()));
        later(() -> bound.add(new ServerBootstrap()
                .group(loop)
                .channelFactory(listener)
                .childOption(ChannelOption.TCP_NODELAY, true)
                .childHandler(pipelineWith(initializer))
                .register()
                .channel()));
    }

    public void connect(InetSocketAddress to, ChannelHandler initializer, Runnable onFailure) {
        later(() -> {
            ChannelFuture attempt = new Bootstrap()
                    .group(loop)
                    .channel(NioSocketChannel.class)
                    .resolver(NoopAddressResolverGroup.INSTANCE)
                    .option(ChannelOption.TCP_NODELAY, true)
                    .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, CONNECT_TIMEOUT_MILLIS)
                    .handler(pipelineWith(initializer))
                    .connect(to);
            attempt.addListener(done -> {
                if (!done.isSuccess() && !closed) {
                    onFailure.run();
                }
            });
        });
    }

    @SuppressWarnings("deprecation") // Netty 4.1 has only this name for the option.
    public void openDatagrams(BiConsumer<byte[], InetSocketAddress> receiver) {
        ChannelFactory<Channel> socket = () -> new NioDatagramChannel(port.datagrams());
        later(() -> bound.add(new Bootstrap()
                .group(loop)
                .channelFactory(socket)
                // Netty's default of 2 KiB would cut a longer datagram without a word.
                .option(ChannelOption.RCVBUF_ALLOCATOR, new FixedRecvByteBufAllocator(1 << 16))
                .handler(pipelineWith(datagrams.handler(receiver)))
                .register()
                .channel()));
    }

    public void sendDatagram(byte[] datagram, InetSocketAddress to) {
        datagrams.send(datagram, to);
    }

    /** Closes every socket and frees the port. */
    public void close() {
        closed = true;
        bound.forEach(Channel::close);
        channels().forEach(Channel::close);
        port.close();
    }

    private void later(Runnable task) {
        if (closed) {
            return;
        }
        loop.execute(() -> {
            if (!closed) {
                task.run();
            }
        });
    }

    private ChannelHandler pipelineWith(ChannelHandler handler) {
        return new ChannelInitializer<>() {
            @Override
            protected void initChannel(Channel channel) {
                open.add(channel);
                channel.closeFuture().addListener(done -> open.remove(channel));
                prepare.accept(channel);
                channel.pipeline().addLast(handler);
            }
        };
    }
}
