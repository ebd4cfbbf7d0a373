package dev.replicheck.testkit.internal.cluster;

import dev.replicheck.runtime.Subscription;
import dev.replicheck.runtime.internal.node.ByteStream;
import dev.replicheck.runtime.internal.node.NodeEnvironment;
import dev.replicheck.runtime.internal.probe.Probe;
import dev.replicheck.runtime.internal.wire.Address;
import dev.replicheck.runtime.store.Store;
import dev.replicheck.simnet.Cancellable;
import dev.replicheck.simnet.internal.SimHost;
import dev.replicheck.simnet.internal.scheduler.Machine;
import dev.replicheck.testkit.internal.network.HostStream;
import dev.replicheck.testkit.internal.network.NodeNetwork;
import dev.replicheck.testkit.internal.run.Run;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.zip.CRC32;

/** What one process of a node gets from its host, from its start until it halts or crashes. */
final class HostEnvironment implements NodeEnvironment {
    private final NodeServices services;
    private final SimHost host;
    private final Machine machine;
    private final String name;
    private final Probe probe;
    private final Runnable onClose;
    private final NodeNetwork network;
    private final Store store;
    private final RandomGenerator secrets;
    private final List<HostStream> streams = new ArrayList<>();
    private final boolean isOnLoopback;
    private int timers;
    private boolean hasDatagrams;
    private boolean over;

    HostEnvironment(Run run, NodeServices services, SimHost host, String name, Probe probe, Runnable onClose) {
        this.services = services;
        this.host = host;
        machine = host.machine();
        this.name = name;
        this.probe = probe;
        this.onClose = onClose;
        isOnLoopback = run.settings().onLoopback();
        network = NodeNetwork.of(run, host);
        store = services.wrongStores.getOrDefault(host.name(), services.store).seenFrom(host.name());
        // The run keeps this generator, so that a later process goes on where this one stops.
        secrets = run.random("secrets of " + host.name());
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Address address() {
        return NodeNetwork.addressOf(host.name());
    }

    @Override
    public long nanoTime() {
        return machine.nanoTime();
    }

    @Override
    public Instant calendar() {
        return host.calendar();
    }

    @Override
    public Subscription schedule(long delayNanos, Runnable task) {
        return new CountedTimer(delayNanos, task);
    }

    @Override
    public void execute(Runnable task) {
        if (!over) {
            machine.schedule(0, 0, false, () -> {
                if (!over) {
                    task.run();
                }
            });
        }
    }

    @Override
    public RandomGenerator random() {
        return host.random();
    }

    @Override
    public long unguessable() {
        return secrets.nextLong();
    }

    @Override
    public long iterationSalt() {
        return host.world().choices().stream("map order on " + host.name()).below(Long.MAX_VALUE);
    }

    @Override
    public void listen(Consumer<ByteStream> onOpen) {
        network.listen(stream -> onOpen.accept(tapped(stream, false)));
    }

    @Override
    public void connect(Address to, Consumer<ByteStream> onOpen, Runnable onFailure) {
        if (!over) {
            network.connect(to, stream -> onOpen.accept(tapped(stream, true)), onFailure);
        }
    }

    @Override
    public void openDatagrams(BiConsumer<byte[], InetSocketAddress> receiver) {
        network.openDatagrams(receiver);
        hasDatagrams = true;
    }

    @Override
    public void sendDatagram(byte[] datagram, InetSocketAddress to) {
        if (!over && !host.isRunning()) {
            host.call(() -> sendDatagram(datagram, to));
        } else if (!over) {
            services.watch.sentDatagram(host.name(), datagram);
            services.taps.sentDatagram(host.name(), datagram, to);
            network.sendDatagram(datagram, to);
        }
    }

    @Override
    public InetSocketAddress resolve(Address address) {
        return network.resolve(address);
    }

    @Override
    public byte[] sign(byte[] secret, byte[] text) {
        return isOnLoopback ? NodeEnvironment.super.sign(secret, text) : checksum(secret, text);
    }

    /** Stands in for an HMAC, which is dear. It differs for a wrong secret or text, and nobody here forges. */
    static byte[] checksum(byte[] secret, byte[] text) {
        CRC32 sum = new CRC32();
        sum.update(secret);
        sum.update(text);
        long value = sum.getValue();
        return new byte[] {(byte) (value >> 24), (byte) (value >> 16), (byte) (value >> 8), (byte) value};
    }

    @Override
    public void close() {
        if (!over) {
            over = true;
            network.close();
            onClose.run();
        }
    }

    @Override
    public Store store() {
        return store;
    }

    @Override
    public Probe probe() {
        return probe;
    }

    /** The host has crashed, so that a reply from the store must not reach its next boot. */
    void crashed() {
        over = true;
        streams.forEach(HostStream::abandon);
    }

    int timers() {
        return timers;
    }

    List<HostStream> streams() {
        return List.copyOf(streams);
    }

    int openSockets() {
        return streams.size() + (hasDatagrams && !over ? 1 : 0);
    }

    /** Lets the checkers and the taps read a new stream, lies and all. */
    private HostStream tapped(ByteStream opened, boolean dialled) {
        HostStream stream = new HostStream(host, opened, streams);
        if (!over) {
            Function<HostStream, LyingClient> liar = dialled ? services.liars.get(host.name()) : null;
            if (liar != null) {
                stream.add(liar.apply(stream));
            }
            services.watch.opened(host.name(), stream, dialled);
            services.taps.attach(host.name(), stream);
        }
        return stream;
    }

    private final class CountedTimer implements Subscription, Runnable {
        private final Runnable task;
        private final Cancellable timer;
        private boolean set = true;

        CountedTimer(long delayNanos, Runnable task) {
            this.task = task;
            this.timer = machine.schedule(delayNanos, 0, false, this);
            timers++;
        }

        @Override
        public void run() {
            set = false;
            timers--;
            task.run();
        }

        @Override
        public void cancel() {
            if (set) {
                set = false;
                timers--;
                timer.cancel();
            }
        }
    }
}
