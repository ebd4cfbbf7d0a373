package dev.replicheck.simnet;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.socket.DatagramChannel;
import io.netty.channel.socket.ServerSocketChannel;
import io.netty.channel.socket.SocketChannel;
import io.netty.resolver.AddressResolverGroup;
import io.netty.util.Timer;
import io.netty.util.concurrent.Ticker;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.random.RandomGenerator;

/**
 * A simulated machine that runs one single-threaded process, and any {@linkplain #launch programs}.
 *
 * <p>Timers, channels and the random generator belong to one boot of the host, and a crash discards them.
 */
public interface Host {
    /** The name, which is also the host name by which other hosts reach this one. */
    String name();

    /** This host's monotonic clock, which stands in for {@link System#nanoTime()}. It can {@link #drift}. */
    long nanoTime();

    /** This host's date and time, which stands in for {@link Instant#now()}. It runs on through restarts, and drifts too. */
    Instant calendar();

    /** A seeded generator, the same on every JDK and different after each restart. */
    RandomGenerator random();

    /** Runs a task once, after a delay on this host's clock. */
    Cancellable schedule(Duration delay, Runnable task);

    /** Runs a task once per period of this host's clock, first after one period. Runs missed in a pause are skipped. */
    Cancellable every(Duration period, Runnable task);

    /**
     * Runs code as this host: at once, or when it resumes if it is paused. The code cannot advance time.
     *
     * @throws IllegalStateException if the host is down
     */
    void run(Runnable code);

    /**
     * Runs a start-up function now, and again after each restart. Unlike other code on a host, it may wait with
     * {@code sync()}.
     *
     * @return this host
     */
    Host start(StartUp startUp);

    /**
     * Runs a JVM program, unmodified, as a process of this host: now, and afresh after each restart. Its threads, clocks,
     * randomness and sockets are simulated. Its {@code main} begins as soon as the test lets time pass.
     *
     * @throws IllegalArgumentException if the class has no {@code main} method
     */
    default Program launch(Class<?> mainClass, String... args) {
        throw new UnsupportedOperationException("Only a simulation's hosts run programs");
    }

    /**
     * Runs a lambda as a program, as {@link #launch(Class, String...)} does a class. It sees its own copy of every static
     * field. It may capture objects of the JDK, which it shares with the test, and enums and objects with only final
     * fields, which are copied.
     *
     * @throws IllegalArgumentException if it captures another object of the test's classes
     */
    default Program launch(Program.Main main) {
        throw new UnsupportedOperationException("Only a simulation's hosts run programs");
    }

    /** The disk on which this host's programs keep their files. */
    default Disk disk() {
        throw new UnsupportedOperationException("Only a simulation's hosts have disks");
    }

    /** False between a crash and the restart. */
    boolean isUp();

    /**
     * Cuts the power. Timers and channels vanish without any handler being told. Peers hear nothing, and get a reset
     * if they send once the host is back. Does nothing to a host that is down.
     */
    void crash();

    /** Boots the host again and runs its start-up functions. A host that is up crashes first. */
    void restart();

    /** Stops the process, as a long garbage collection would. Its clock runs on and its sockets fill up. */
    void pause();

    /** Ends a pause. What fell due meanwhile runs in order. */
    void resume();

    /** Whether the host is paused. */
    boolean isPaused();

    /** Makes the process get to its work late, in bursts, by up to {@code lag}. Zero ends this. */
    void slow(Duration lag);

    /** Makes the clock gain ({@code 0.01} is 1% fast) or lose time from now on. Accepts -0.5 to 0.5. */
    void drift(double rate);

    /** Stops reading from all sockets while timers and writes go on, so that peers meet back-pressure. */
    void stopReading();

    /** Ends {@link #stopReading()}. */
    void resumeReading();

    /** Payload bytes that this host has put on the network, over all boots. */
    long bytesSent();

    /**
     * Binds a port at once, and gives each accepted channel the initializer. Closing the result frees the port.
     *
     * @throws java.io.UncheckedIOException if the port is taken
     */
    Channel listen(int port, ChannelHandler initializer);

    /** Starts to connect. The future fails if the name is unknown, if the port refuses, or after 30 s. */
    ChannelFuture connect(String hostName, int port, ChannelHandler initializer);

    /**
     * Binds a channel that reads and writes {@code DatagramPacket}s, at once. Port 0 takes a free one.
     *
     * @throws java.io.UncheckedIOException if the port is taken
     */
    Channel bindDatagrams(int port, ChannelHandler initializer);

    /** The address of a port on this host. {@code new InetSocketAddress(name, port)} would ask the real resolver. */
    InetSocketAddress address(int port);

    /** The event loop of this boot, as a group of one. After it has been shut down, this gives a new one. */
    EventLoopGroup eventLoopGroup();

    /** Stands in for {@code NioSocketChannel}. */
    ChannelFactory<SocketChannel> socketChannels();

    /** Stands in for {@code NioServerSocketChannel}. */
    ChannelFactory<ServerSocketChannel> serverSocketChannels();

    /** Stands in for {@code NioDatagramChannel}. */
    ChannelFactory<DatagramChannel> datagramChannels();

    /** Resolves the names of the simulation's hosts, and {@code localhost} to its loopback address. */
    AddressResolverGroup<InetSocketAddress> resolver();

    /** This host's clock for Netty, as in {@code EmbeddedChannel.builder().ticker(host.ticker())}. */
    Ticker ticker();

    /** A new timer that stands in for {@code HashedWheelTimer}. */
    Timer timer();

    /** A new client bootstrap with this host's group, channel factory and resolver. */
    Bootstrap bootstrap();

    /** A new server bootstrap with this host's group and channel factory. */
    ServerBootstrap serverBootstrap();

    /** A new datagram bootstrap with this host's group, channel factory and resolver. */
    Bootstrap datagramBootstrap();

    /** What a host does when it boots. */
    @FunctionalInterface
    interface StartUp {
        /** Creates the process's state, binds its ports and starts its timers. */
        void start(Host host) throws Exception;
    }
}
