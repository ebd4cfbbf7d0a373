package dev.replicheck.ci.bench;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ManualIoEventLoop;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.net.InetAddress;
import java.net.SocketAddress;
import java.util.concurrent.TimeUnit;

/** The echo on simulated links, against real NIO sockets on loopback. One thread runs both ends, so none waits. */
final class LinkVsLoopback implements Benchmark {
    private static final long MESSAGES = 10_000;

    @Override
    public String name() {
        return "link-vs-loopback";
    }

    @Override
    public double ratio() throws Exception {
        ManualIoEventLoop loop = new ManualIoEventLoop(Thread.currentThread(), NioIoHandler.newFactory());
        try {
            Echo echo = new Echo();
            ServerBootstrap server = new ServerBootstrap()
                    .group(loop)
                    .channel(NioServerSocketChannel.class)
                    .childHandler(echo.pipeline());
            SocketAddress address = await(loop, server.bind(InetAddress.getLoopbackAddress(), 0))
                    .localAddress();
            Bootstrap client =
                    new Bootstrap().group(loop).channel(NioSocketChannel.class).handler(echo.pipeline());
            for (int i = 0; i < Echo.CONNECTIONS; i++) {
                Echo.serve(await(loop, client.connect(address)));
            }
            return Race.speedRatio("messages", Echo::onLinks, () -> {
                long before = echo.messages();
                while (echo.messages() - before < MESSAGES) {
                    loop.runNow();
                }
                return echo.messages() - before;
            });
        } finally {
            loop.shutdownGracefully(0, 0, TimeUnit.SECONDS);
            while (!loop.isTerminated()) {
                loop.runNow();
            }
        }
    }

    private static Channel await(ManualIoEventLoop loop, ChannelFuture future) {
        while (!future.isDone()) {
            loop.runNow();
        }
        return future.syncUninterruptibly().channel();
    }
}
