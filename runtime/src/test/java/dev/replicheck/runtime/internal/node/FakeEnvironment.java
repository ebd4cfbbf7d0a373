package dev.replicheck.runtime.internal.node;

import dev.replicheck.runtime.Subscription;
import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.probe.Probe;
import dev.replicheck.runtime.internal.socket.NettyStream;
import dev.replicheck.runtime.internal.wire.Address;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.Wire;
import dev.replicheck.runtime.store.RecordVersion;
import dev.replicheck.runtime.store.Store;
import dev.replicheck.runtime.store.StoredDirectory;
import dev.replicheck.runtime.store.StoredRecord;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandler;
import io.netty.channel.embedded.EmbeddedChannel;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/** A world for one node, in which the test moves the clock and plays the store and every peer. */
public final class FakeEnvironment implements NodeEnvironment, Store, Probe {
    /** A request to the store that the test has yet to answer. */
    public record Asked<Q, A>(Q question, CompletableFuture<A> answer) {}

    private record Timer(long at, Runnable task) {}

    public final List<Asked<StoredRecord, RecordVersion>> saves = new ArrayList<>();
    public final List<Asked<EntityId, StoredRecord>> restores = new ArrayList<>();
    public final List<Asked<Map<String, byte[]>, Boolean>> commits = new ArrayList<>();
    public final Map<String, byte[]> directory = new TreeMap<>();
    public final List<Throwable> failures = new ArrayList<>();
    public final List<String> tripped = new ArrayList<>();
    public long nanos;
    public boolean closed;
    private final List<Timer> timers = new ArrayList<>();
    private ChannelHandler acceptor;
    private long secrets;

    /** Moves the clock, and runs what comes due. */
    public void pass(Duration time) {
        long end = nanos + time.toNanos();
        while (!timers.isEmpty() && timers.get(0).at() <= end) {
            Timer next = timers.remove(0);
            nanos = next.at();
            next.task().run();
        }
        nanos = end;
    }

    /** Connects to the node. */
    public FakePeer dial() {
        return new FakePeer(new EmbeddedChannel(acceptor));
    }

    /** The far end of a connection. */
    public record FakePeer(EmbeddedChannel channel) {
        public void say(Message message) {
            channel.writeInbound(Unpooled.wrappedBuffer(Wire.frame(message)));
        }

        /** Returns what has come since this was last asked, without heartbeats. */
        public List<Message> heard() {
            List<Message> messages = new ArrayList<>();
            for (ByteBuf frame = channel.readOutbound(); frame != null; frame = channel.readOutbound()) {
                messages.add(Wire.read(new ByteReader(ByteBufUtil.getBytes(frame.skipBytes(Wire.LENGTH_BYTES)))));
                frame.release();
            }
            messages.removeIf(Wire::isHeartbeat);
            return messages;
        }

        public <M> List<M> heard(Class<M> type) {
            return heard().stream().filter(type::isInstance).map(type::cast).toList();
        }
    }

    @Override
    public String name() {
        return "here";
    }

    @Override
    public Address address() {
        return new Address("here", 1);
    }

    @Override
    public long nanoTime() {
        return nanos;
    }

    @Override
    public Instant calendar() {
        return Instant.EPOCH.plusNanos(nanos);
    }

    @Override
    public Subscription schedule(long delayNanos, Runnable task) {
        Timer timer = new Timer(nanos + delayNanos, task);
        timers.add(timer);
        timers.sort(Comparator.comparingLong(Timer::at));
        return () -> timers.remove(timer);
    }

    @Override
    public void execute(Runnable task) {
        schedule(0, task);
    }

    @Override
    public RandomGenerator random() {
        return new SplittableRandom(1);
    }

    @Override
    public long unguessable() {
        return ++secrets;
    }

    @Override
    public long iterationSalt() {
        return 0;
    }

    @Override
    public void listen(Consumer<ByteStream> onOpen) {
        acceptor = NettyStream.initializer(onOpen);
    }

    @Override
    public void connect(Address to, Consumer<ByteStream> onOpen, Runnable onFailure) {}

    @Override
    public void openDatagrams(BiConsumer<byte[], InetSocketAddress> receiver) {}

    @Override
    public void sendDatagram(byte[] datagram, InetSocketAddress to) {}

    @Override
    public InetSocketAddress resolve(Address address) {
        throw new UnsupportedOperationException("No dialled stream ever opens");
    }

    @Override
    public void close() {
        closed = true;
    }

    @Override
    public Store store() {
        return this;
    }

    @Override
    public Probe probe() {
        return this;
    }

    @Override
    public CompletionStage<RecordVersion> save(EntityId id, RecordVersion version, byte[] data) {
        return ask(saves, new StoredRecord(version, data));
    }

    @Override
    public CompletionStage<StoredRecord> restore(EntityId id, int line, int epoch) {
        return ask(restores, id);
    }

    @Override
    public CompletionStage<StoredDirectory> openDirectory() {
        return CompletableFuture.completedStage(new StoredDirectory(1, directory));
    }

    @Override
    public CompletionStage<Boolean> commitDirectory(long term, long batch, Map<String, byte[]> changes) {
        return ask(commits, changes);
    }

    @Override
    public void failed(String where, Throwable thrown) {
        failures.add(thrown);
    }

    @Override
    public void assertionFailed(String rule, AssertionError error) {
        tripped.add(rule);
    }

    private static <Q, A> CompletionStage<A> ask(List<Asked<Q, A>> log, Q question) {
        log.add(new Asked<>(question, new CompletableFuture<>()));
        return log.get(log.size() - 1).answer();
    }
}
