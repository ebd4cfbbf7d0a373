package dev.replicheck.simnet.internal.javanet;

import dev.replicheck.simnet.internal.OutsideSimulation;
import dev.replicheck.simnet.internal.program.SimProcess;
import dev.replicheck.simnet.internal.scheduler.Machine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.AsynchronousChannelGroup;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ShutdownChannelGroupException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;

/** One thread that retries its channels' operations when they may succeed, and a pool that runs their handlers. */
@OutsideSimulation("A thread that a program's thread starts is simulated")
final class AsyncGroup extends AsynchronousChannelGroup {
    private final ExecutorService pool;
    private final Selector selector = Selector.open();
    private final Set<AsyncOperations> channels = new LinkedHashSet<>();
    private final Machine host = SimProcess.current().machine();
    private boolean shutDown;

    AsyncGroup(AsyncProvider provider, ExecutorService pool, boolean daemon) throws IOException {
        super(provider);
        this.pool = pool;
        Thread poller = new Thread(this::poll, "asynchronous-channels");
        poller.setDaemon(daemon);
        poller.start();
    }

    long nanoTime() {
        return host.nanoTime();
    }

    SelectionKey add(AsyncOperations operations, SelectableChannel channel) throws IOException {
        if (shutDown) {
            channel.close();
            throw new ShutdownChannelGroupException();
        }
        channels.add(operations);
        return channel.configureBlocking(false).register(selector, 0, operations);
    }

    void remove(AsyncOperations operations) throws IOException {
        channels.remove(operations);
        endIfDone();
    }

    /** Has the poller look again at what it waits for. */
    void changed() {
        selector.wakeup();
    }

    void execute(Runnable handler) {
        try {
            pool.execute(handler);
        } catch (RejectedExecutionException e) {
            throw (ShutdownChannelGroupException) new ShutdownChannelGroupException().initCause(e);
        }
    }

    private void poll() {
        try {
            while (selector.isOpen()) {
                long deadline = Long.MAX_VALUE;
                for (AsyncOperations operations : List.copyOf(channels)) {
                    deadline = Math.min(deadline, operations.expire());
                }
                selector.select(
                        deadline == Long.MAX_VALUE
                                ? 0
                                : Math.max(1, TimeUnit.NANOSECONDS.toMillis(deadline - nanoTime() + 999_999)));
                List<SelectionKey> ready = List.copyOf(selector.selectedKeys());
                selector.selectedKeys().clear();
                ready.forEach(key -> ((AsyncOperations) key.attachment()).retry());
            }
        } catch (ClosedSelectorException e) {
            // The group has ended.
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void shutdown() {
        shutDown = true;
        try {
            endIfDone();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void shutdownNow() throws IOException {
        shutDown = true;
        for (AsyncOperations operations : List.copyOf(channels)) {
            operations.close();
        }
        endIfDone();
    }

    private void endIfDone() throws IOException {
        if (shutDown && channels.isEmpty()) {
            selector.close();
            pool.shutdown();
        }
    }

    @Override
    public boolean isShutdown() {
        return shutDown;
    }

    @Override
    public boolean isTerminated() {
        return pool.isTerminated();
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        return pool.awaitTermination(timeout, unit);
    }
}
