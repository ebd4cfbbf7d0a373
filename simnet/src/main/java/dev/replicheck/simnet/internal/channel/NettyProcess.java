package dev.replicheck.simnet.internal.channel;

import dev.replicheck.simnet.internal.choice.Mix;
import dev.replicheck.simnet.internal.scheduler.Machine;
import dev.replicheck.simnet.internal.scheduler.Scheduler;
import dev.replicheck.simnet.internal.socket.NetworkStack;
import io.netty.channel.Channel;
import io.netty.channel.ChannelId;
import io.netty.util.concurrent.BlockingOperationException;
import io.netty.util.concurrent.Future;
import java.net.PortUnreachableException;
import java.nio.channels.ClosedChannelException;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What Netty holds in one process of a host. A crash leaves all of it behind, inert. */
final class NettyProcess {
    /** Longer than TCP takes to give up. */
    private static final long LONGEST_WAIT_MINUTES = 20;

    final Machine host;
    final Scheduler scheduler;
    final NetworkStack stack;
    final EmbeddedChannels embedded;
    final CountingAllocator allocator;

    private final int number;
    private final Set<Channel> channels = new LinkedHashSet<>();
    private @Nullable SimEventLoop loop;
    private long channelCount;

    NettyProcess(NetworkStack stack, EmbeddedChannels embedded) {
        this.stack = stack;
        this.embedded = embedded;
        host = stack.host();
        scheduler = host.scheduler();
        number = host.boot();
        allocator = new CountingAllocator(scheduler.trace().isRecording());
    }

    boolean isAlive() {
        return host.boot() == number && host.isUp();
    }

    SimEventLoop loop() {
        if (loop == null || loop.isShuttingDown()) {
            loop = new SimEventLoop(this);
        }
        return loop;
    }

    ChannelId newChannelId() {
        return new SeededChannelId(Mix.of(Mix.of(host.key(), -number), ++channelCount));
    }

    void opened(Channel channel) {
        channels.add(channel);
    }

    void closed(Channel channel) {
        channels.remove(channel);
    }

    List<Channel> channels() {
        return List.copyOf(channels);
    }

    /** As Netty's transports and loops close a channel. A handler's graceful close would need time to pass. */
    static void closeBeneathHandlers(Channel channel) {
        channel.unsafe().close(channel.unsafe().voidPromise());
    }

    /** Whether the running code is an event of this process. */
    boolean isRunning() {
        return scheduler.isRunning(host);
    }

    /** Latches an exception that no handler took, unless it only says that the connection or the peer is gone. */
    void unhandled(Throwable cause, @Nullable Throwable transportError) {
        if (isAlive()
                && cause != transportError
                && !(cause instanceof ClosedChannelException || cause instanceof PortUnreachableException)) {
            scheduler.escaped(host, "a pipeline", cause);
        }
    }

    /** Advances time until the future is done, where a thread would block. */
    void await(Future<?> future) {
        if (!await(future, TimeUnit.MINUTES.toNanos(LONGEST_WAIT_MINUTES))) {
            throw new IllegalStateException("A future on " + host.name() + " was not done after " + LONGEST_WAIT_MINUTES
                    + " simulated minutes. Nothing else can run in the test while it waits, so wait only for what the"
                    + " simulation will do by itself.");
        }
    }

    boolean await(Future<?> future, long nanos) {
        if (future.isDone()) {
            return true;
        }
        scheduler.checkThread();
        if (scheduler.inEvent()) {
            throw new BlockingOperationException(
                    "A handler, task or action cannot wait for a future on " + host.name() + ". Add a listener.");
        }
        scheduler.runUntil(() -> future.isDone() || !isAlive(), Scheduler.plus(scheduler.now(), nanos));
        if (!future.isDone() && !isAlive()) {
            throw new IllegalStateException(host.name() + " crashed, so its future will never be done");
        }
        return future.isDone();
    }

    /** Netty's own ids hold the process id and the time, and a {@code ChannelGroup} iterates in the order of ids. */
    private record SeededChannelId(long value) implements ChannelId {
        @Override
        public String asShortText() {
            return HexFormat.of().toHexDigits((int) value);
        }

        @Override
        public String asLongText() {
            return HexFormat.of().toHexDigits(value);
        }

        @Override
        public int compareTo(ChannelId other) {
            return asLongText().compareTo(other.asLongText());
        }

        // The generated two take milliseconds to link.
        @Override
        public boolean equals(Object other) {
            return other instanceof SeededChannelId id && id.value == value;
        }

        @Override
        public int hashCode() {
            return Long.hashCode(value);
        }

        @Override
        public String toString() {
            return asShortText();
        }
    }
}
