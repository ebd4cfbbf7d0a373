package dev.replicheck.simnet.internal.channel;

import dev.replicheck.simnet.internal.channel.ScheduledTask.Kind;
import dev.replicheck.simnet.internal.scheduler.Scheduler;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.AbstractChannel;
import io.netty.channel.AbstractEventLoop;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelPromise;
import io.netty.channel.DefaultChannelPromise;
import io.netty.util.concurrent.Future;
import io.netty.util.concurrent.Promise;
import io.netty.util.concurrent.ScheduledFuture;
import io.netty.util.concurrent.Ticker;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * An event loop, and a group of one, whose tasks are events of its host.
 *
 * <p>All code on the simulation's thread counts as inside the loop. A promise that Netty made itself therefore throws
 * where it would otherwise block the only thread for ever.
 */
class SimEventLoop extends AbstractEventLoop {
    final NettyProcess process;
    private final Scheduler scheduler;

    private final Set<ScheduledTask<?>> scheduled = new LinkedHashSet<>();
    private final Promise<@Nullable Void> termination;
    private final LoopTasks tasks;
    private boolean shuttingDown;

    SimEventLoop(NettyProcess process) {
        this.process = process;
        scheduler = process.scheduler;
        termination = new SimPromise<>(this);
        tasks = new LoopTasks(process, this::endIfShuttingDown);
    }

    @Override
    public boolean inEventLoop(Thread candidate) {
        return scheduler.owns(candidate);
    }

    @Override
    public Ticker ticker() {
        return HostTicker.of(process.host);
    }

    @Override
    public <V> Promise<V> newPromise() {
        return new SimPromise<>(this);
    }

    @Override
    public void execute(Runnable task) {
        Objects.requireNonNull(task, "task");
        checkAccepting();
        if (process.isAlive()) {
            tasks.add(task);
        }
    }

    private void endIfShuttingDown() {
        if (shuttingDown) {
            List.copyOf(scheduled).forEach(it -> it.cancel(false));
            termination.trySuccess(null);
        }
    }

    @Override
    public Future<?> submit(Runnable task) {
        return call(task, returning(task, null));
    }

    @Override
    public <T> Future<T> submit(Runnable task, T result) {
        return call(task, returning(task, result));
    }

    @Override
    public <T> Future<T> submit(Callable<T> task) {
        return call(task, task);
    }

    private <T> Future<T> call(Object origin, Callable<T> work) {
        ScheduledTask<T> task = new ScheduledTask<>(this, origin, work, Kind.CALL, 0);
        execute(task);
        return task;
    }

    @Override
    public ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit) {
        // Its timer would fire on virtual time and then measure real time, so no channel would ever be idle.
        if (!NettyVersion.HAS_TICKERS && task.getClass().getName().startsWith("io.netty.handler.timeout.IdleState")) {
            process.scheduler.fail(NettyVersion.tooOldFor("A simulated IdleStateHandler or ReadTimeoutHandler"));
        }
        return start(task, returning(task, null), Kind.ONCE, unit.toNanos(delay), 0);
    }

    @Override
    public <V> ScheduledFuture<V> schedule(Callable<V> task, long delay, TimeUnit unit) {
        return start(task, task, Kind.CALL, unit.toNanos(delay), 0);
    }

    @Override
    public ScheduledFuture<?> scheduleAtFixedRate(Runnable task, long delay, long period, TimeUnit unit) {
        return repeat(task, Kind.FIXED_RATE, unit.toNanos(delay), unit.toNanos(period));
    }

    @Override
    public ScheduledFuture<?> scheduleWithFixedDelay(Runnable task, long delay, long period, TimeUnit unit) {
        return repeat(task, Kind.FIXED_DELAY, unit.toNanos(delay), unit.toNanos(period));
    }

    private ScheduledFuture<?> repeat(Runnable task, Kind kind, long delay, long period) {
        if (delay < 0 || period <= 0) {
            throw new IllegalArgumentException("A repeated task needs a delay of at least 0 and a period above 0, but"
                    + " they were " + delay + " and " + period + " ns");
        }
        return start(task, returning(task, null), kind, delay, period);
    }

    private static <T extends @Nullable Object> Callable<T> returning(Runnable task, @Nullable T result) {
        Objects.requireNonNull(task, "task");
        return () -> {
            task.run();
            return result;
        };
    }

    private <V> ScheduledFuture<V> start(Object origin, Callable<V> work, Kind kind, long delay, long period) {
        checkAccepting();
        ScheduledTask<V> task = new ScheduledTask<>(this, origin, work, kind, period);
        scheduled.add(task);
        task.runIn(delay);
        return task;
    }

    /** Runs a timer whose delay is zero. One that is set while the loop shuts down is left to be cancelled. */
    void runDue(ScheduledTask<?> task) {
        if (!shuttingDown) {
            tasks.addDueTimer(task);
        }
    }

    void finished(ScheduledTask<?> task) {
        scheduled.remove(task);
    }

    private void checkAccepting() {
        process.scheduler.checkThread();
        if (isShutdown()) {
            throw new RejectedExecutionException("event executor terminated");
        }
    }

    @Override
    public ChannelFuture register(Channel channel) {
        if (isShutdown()) {
            return new DefaultChannelPromise(channel, this)
                    .setFailure(new RejectedExecutionException("event executor terminated"));
        }
        return register(new SimChannelPromise(channel, process));
    }

    @Override
    @SuppressWarnings("deprecation") // The interface asks for it.
    public ChannelFuture register(Channel channel, ChannelPromise promise) {
        return register(promise);
    }

    /** Registers at once: for a late registration, a bootstrap hands out a promise that cannot advance time. */
    @Override
    public ChannelFuture register(ChannelPromise promise) {
        Channel channel = promise.channel();
        // A channel of no transport, such as an HTTP/2 stream, can live on any loop.
        boolean fits =
                channel instanceof SimChannel<?> ours ? ours.process == process : !(channel instanceof AbstractChannel);
        if (!fits || !process.isAlive()) {
            throw new IllegalStateException(
                    process.isAlive()
                            ? "The event loop of " + process.host.name() + " takes only channels from that host's own"
                                    + " factories, not this "
                                    + channel.getClass().getSimpleName() + ". Start from"
                                    + " host.bootstrap(), host.serverBootstrap() or host.datagramBootstrap()."
                            : "This event loop ended when " + process.host.name() + " crashed. Make bootstraps in the"
                                    + " start-up function, so that a restart makes them anew.");
        }
        checkAccepting();
        // Such a channel starts with Netty's own allocator, whose leak detector would sample what a crash leaves
        // behind.
        if (!(channel instanceof SimChannel) && channel.alloc() == ByteBufAllocator.DEFAULT) {
            channel.config().setAllocator(process.allocator);
        }
        // While the loop or the world closes, code that reconnects on every close is left waiting.
        if (!(shuttingDown || process.scheduler.isClosing()) || !(channel instanceof SimChannel)) {
            process.scheduler.runAs(process.host, true, () -> channel.unsafe().register(this, promise));
        }
        return promise;
    }

    @Override
    public Future<?> shutdownGracefully(long quietPeriod, long timeout, TimeUnit unit) {
        if (!shuttingDown) {
            execute(() -> process.channels().stream()
                    .filter(channel -> channel.isRegistered() && channel.eventLoop() == this)
                    .forEach(NettyProcess::closeBeneathHandlers));
            shuttingDown = true;
        }
        return termination;
    }

    @Override
    @SuppressWarnings("deprecation") // The interface asks for it.
    public void shutdown() {
        shutdownGracefully();
    }

    @Override
    public Future<?> terminationFuture() {
        return termination;
    }

    @Override
    public boolean isShuttingDown() {
        return shuttingDown;
    }

    @Override
    public boolean isShutdown() {
        return termination.isDone();
    }

    @Override
    public boolean isTerminated() {
        return termination.isDone();
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) {
        return process.await(termination, unit.toNanos(timeout));
    }
}
