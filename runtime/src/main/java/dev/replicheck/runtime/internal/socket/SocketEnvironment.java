package dev.replicheck.runtime.internal.socket;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.replicheck.runtime.Subscription;
import dev.replicheck.runtime.internal.OutsideSimulation;
import dev.replicheck.runtime.internal.node.ByteStream;
import dev.replicheck.runtime.internal.node.DatagramSeal;
import dev.replicheck.runtime.internal.node.NodeEnvironment;
import dev.replicheck.runtime.internal.probe.Probe;
import dev.replicheck.runtime.internal.wire.Address;
import dev.replicheck.runtime.store.Store;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.Future;
import java.net.InetSocketAddress;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The real world for one node: a thread of its own, the system's clock and randomness, and sockets. */
@OutsideSimulation("This is what a simulation replaces")
public final class SocketEnvironment implements NodeEnvironment {
    private static final Logger LOG = LoggerFactory.getLogger(SocketEnvironment.class);

    private final String name;
    private final Address address;
    private final @Nullable Store store;
    private final EventLoop loop;
    private final NioSockets sockets;
    private final ExecutorService lookups;
    private final Transport transport;
    private final ExecutorService tlsHelper;
    private final Map<Address, InetSocketAddress> resolved = new HashMap<>();
    private final SecureRandom secrets = new SecureRandom();
    private final RandomGenerator random = new SplittableRandom(secrets.nextLong());

    /** Takes over {@code port}, which other nodes reach under the name {@code host}. */
    @SuppressWarnings("deprecation") // Netty 4.1 has no other group, and declares its next() with another type.
    public SocketEnvironment(String name, Port port, String host, Transport transport, @Nullable Store store) {
        this.transport = transport;
        this.name = name;
        this.store = store;
        address = new Address(host, port.address().getPort());
        EventLoopGroup group = new NioEventLoopGroup(1, new DefaultThreadFactory("replicheck-" + name));
        loop = group.next();
        lookups = Executors.newCachedThreadPool(new DefaultThreadFactory("replicheck-" + name + "-dns", true));
        tlsHelper = Executors.newSingleThreadExecutor(new DefaultThreadFactory("replicheck-" + name + "-tls", true));
        sockets = new NioSockets(loop, port, channel -> {});
    }

    /** Returns the node's thread, which ends after {@link #close}. */
    public EventLoop loop() {
        return loop;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Address address() {
        return address;
    }

    @Override
    public long nanoTime() {
        return System.nanoTime();
    }

    @Override
    public Instant calendar() {
        return Instant.now();
    }

    @Override
    public Subscription schedule(long delayNanos, Runnable task) {
        Future<?> timer = loop.schedule(() -> runLogged(task), delayNanos, NANOSECONDS);
        return () -> timer.cancel(false);
    }

    @Override
    public void execute(Runnable task) {
        try {
            loop.execute(() -> runLogged(task));
        } catch (RejectedExecutionException e) {
            LOG.debug("{} has stopped, so a late answer is dropped", name, e);
        }
    }

    @Override
    public void requireOwnThread() {
        if (!loop.inEventLoop()) {
            throw new IllegalStateException(
                    "The thread " + Thread.currentThread().getName() + " may not touch " + name
                            + "'s entities. Do that inside its run() or call().");
        }
    }

    @Override
    public RandomGenerator random() {
        return random;
    }

    @Override
    public long unguessable() {
        return secrets.nextLong();
    }

    @Override
    public long iterationSalt() {
        return 0;
    }

    @Override
    public void listen(Consumer<ByteStream> onOpen) {
        Tls tls = transport.tls();
        TlsSteps steps = new TlsSteps(tlsHelper);
        sockets.listen(
                tls == null
                        ? NettyStream.initializer(onOpen)
                        : NettyStream.initializer(
                                tls, stream -> tls.accept(stream, steps.executorFor(stream)), onOpen));
    }

    @Override
    public void connect(Address to, Consumer<ByteStream> onOpen, Runnable onFailure) {
        // A look-up can take seconds, and the node's thread has ticks to run and a lease to renew.
        lookups.execute(() -> {
            InetSocketAddress found = new InetSocketAddress(to.host(), to.port());
            execute(() -> {
                if (!transport.mayDial(found.getAddress())) {
                    LOG.error(
                            "{} does not dial {}: beyond loopback it needs tls(...), or else plainText()", name, found);
                    onFailure.run();
                    return;
                }
                if (found.isUnresolved()) {
                    LOG.warn("{} cannot resolve the host name {}", name, to.host());
                } else {
                    resolved.put(to, found);
                }
                Tls tls = transport.tls();
                sockets.connect(
                        found,
                        tls == null
                                ? NettyStream.initializer(onOpen)
                                : NettyStream.initializer(tls, stream -> tls.dial(stream, to), onOpen),
                        onFailure);
            });
        });
    }

    @Override
    public void openDatagrams(BiConsumer<byte[], InetSocketAddress> receiver) {
        sockets.openDatagrams(receiver);
    }

    @Override
    public void sendDatagram(byte[] datagram, InetSocketAddress to) {
        sockets.sendDatagram(datagram, to);
    }

    @Override
    public InetSocketAddress resolve(Address peer) {
        return requireNonNull(resolved.get(peer), "No stream was opened to that address");
    }

    @Override
    public DatagramSeal.Maker datagramSeals() {
        return GcmSeal::new;
    }

    @Override
    public void close() {
        sockets.close();
        lookups.shutdown();
        tlsHelper.shutdownNow();
        loop.shutdownGracefully(0, 1, SECONDS);
    }

    @Override
    public Store store() {
        return requireNonNull(store, "Only workers and the coordinator have a store");
    }

    @Override
    public Probe probe() {
        return Probe.NONE;
    }

    // Netty keeps what a timer throws in a future that nobody reads.
    private void runLogged(Runnable task) {
        try {
            task.run();
        } catch (RuntimeException | Error e) {
            LOG.error("A task of {} failed", name, e);
        }
    }
}
