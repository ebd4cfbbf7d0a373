package dev.replicheck.simnet.conformance;

import dev.replicheck.simnet.internal.World;
import dev.replicheck.simnet.internal.choice.Overrides;
import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.ManualIoEventLoop;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioDatagramChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** The little that differs between a test on simulated channels and the same test on real sockets. */
interface Transport {
    Bootstrap client();

    /** A client on the server's host. */
    Bootstrap neighbour();

    ServerBootstrap server();

    Bootstrap clientDatagrams();

    Bootstrap serverDatagrams();

    InetSocketAddress anyClientPort();

    InetSocketAddress anyServerPort();

    /** Runs until the condition holds or the time is up, and says which. */
    boolean run(BooleanSupplier condition, long millis);

    void close();

    final class Simulated implements Transport {
        private final World world = new World(1, Overrides.NONE, true);

        @Override
        public Bootstrap client() {
            return world.host("client").bootstrap();
        }

        @Override
        public Bootstrap neighbour() {
            return world.host("server").bootstrap();
        }

        @Override
        public ServerBootstrap server() {
            return world.host("server").serverBootstrap();
        }

        @Override
        public Bootstrap clientDatagrams() {
            return world.host("client").datagramBootstrap();
        }

        @Override
        public Bootstrap serverDatagrams() {
            return world.host("server").datagramBootstrap();
        }

        @Override
        public InetSocketAddress anyClientPort() {
            return world.host("client").address(0);
        }

        @Override
        public InetSocketAddress anyServerPort() {
            return world.host("server").address(0);
        }

        @Override
        public boolean run(BooleanSupplier condition, long millis) {
            return world.runUntil(condition, world.now() + TimeUnit.MILLISECONDS.toNanos(millis));
        }

        @Override
        public void close() {
            world.close();
        }
    }

    /** NIO on loopback, pumped by the test's thread so that the cases need no locks. */
    final class Loopback implements Transport {
        private final ManualIoEventLoop loop = new ManualIoEventLoop(Thread.currentThread(), NioIoHandler.newFactory());

        @Override
        public Bootstrap client() {
            return new Bootstrap().group(loop).channel(NioSocketChannel.class);
        }

        @Override
        public Bootstrap neighbour() {
            return client();
        }

        @Override
        public ServerBootstrap server() {
            return new ServerBootstrap().group(loop).channel(NioServerSocketChannel.class);
        }

        @Override
        public Bootstrap clientDatagrams() {
            return new Bootstrap().group(loop).channel(NioDatagramChannel.class);
        }

        @Override
        public Bootstrap serverDatagrams() {
            return clientDatagrams();
        }

        @Override
        public InetSocketAddress anyClientPort() {
            return new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        }

        @Override
        public InetSocketAddress anyServerPort() {
            return anyClientPort();
        }

        @Override
        public boolean run(BooleanSupplier condition, long millis) {
            long deadline = loop.ticker().nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
            while (!condition.getAsBoolean() && loop.ticker().nanoTime() < deadline) {
                loop.run(TimeUnit.MILLISECONDS.toNanos(1), TimeUnit.MILLISECONDS.toNanos(10));
            }
            return condition.getAsBoolean();
        }

        @Override
        public void close() {
            loop.shutdownGracefully(0, 0, TimeUnit.SECONDS);
            run(loop::isTerminated, 20_000);
        }
    }
}
