package dev.replicheck.simnet.internal.channel;

import dev.replicheck.simnet.internal.SimHost;
import dev.replicheck.simnet.internal.World;
import dev.replicheck.simnet.internal.choice.Mix;
import io.netty.channel.Channel;
import io.netty.channel.ChannelId;
import io.netty.util.concurrent.BlockingOperationException;
import io.netty.util.concurrent.Future;
import java.nio.channels.ClosedChannelException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What Netty holds in one process of a host. A crash leaves all of it behind, inert. */
final class Boot {
    /** Longer than TCP takes to give up. */
    private static final long LONGEST_WAIT_MINUTES = 20;

    final SimHost host;
    final World world;
    final CountingAllocator allocator;

    private final int number;
    private final Set<Channel> channels = new LinkedHashSet<>();
    private final List<Runnable> waitingToRead = new ArrayList<>();
    private @Nullable SimEventLoop loop;
    private long channelCount;

    Boot(SimHost host) {
        this.host = host;
        world = host.world();
        number = host.boot();
        allocator = new CountingAllocator(world.trace().isRecording());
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

    /** Whether the process reads. If not, {@code wakeUp} runs once it does. */
    boolean reads(Runnable wakeUp) {
        if (!host.isReading() && !waitingToRead.contains(wakeUp)) {
            waitingToRead.add(wakeUp);
        }
        return host.isReading();
    }

    void resumeReading() {
        waitingToRead.forEach(Runnable::run);
        waitingToRead.clear();
    }

    /** Whether the running code is an event of this process. */
    boolean isRunning() {
        return world.currentHost() == host && world.inEvent() && world.onOwnThread();
    }

    /** Latches an exception that no handler took, unless it only says that the connection is gone. */
    void unhandled(Throwable cause, @Nullable Throwable transportError) {
        if (isAlive() && cause != transportError && !(cause instanceof ClosedChannelException)) {
            world.escaped(host, "a pipeline", cause);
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
        world.checkThread();
        if (world.inEvent()) {
            throw new BlockingOperationException(
                    "A handler, task or action cannot wait for a future on " + host.name() + ". Add a listener.");
        }
        world.runUntil(() -> future.isDone() || !isAlive(), World.plus(world.now(), nanos));
        if (!future.isDone() && !isAlive()) {
            throw new IllegalStateException(host.name() + " crashed, so its future will never be done");
        }
        return future.isDone();
    }
}
