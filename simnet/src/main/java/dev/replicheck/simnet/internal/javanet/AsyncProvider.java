package dev.replicheck.simnet.internal.javanet;

import dev.replicheck.simnet.internal.OutsideSimulation;
import dev.replicheck.simnet.internal.hook.PoolHooks;
import java.io.IOException;
import java.nio.channels.AsynchronousChannelGroup;
import java.nio.channels.AsynchronousServerSocketChannel;
import java.nio.channels.AsynchronousSocketChannel;
import java.nio.channels.IllegalChannelGroupException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.spi.AsynchronousChannelProvider;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One process's asynchronous channels, which stand on non-blocking ones and a selector. */
@OutsideSimulation("A thread that a program's thread starts is simulated")
final class AsyncProvider extends AsynchronousChannelProvider {
    private @Nullable AsyncGroup defaultGroup;

    @Override
    public AsynchronousChannelGroup openAsynchronousChannelGroup(int threads, ThreadFactory factory)
            throws IOException {
        ThreadPoolExecutor pool =
                new ThreadPoolExecutor(threads, threads, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), factory);
        // The JDK starts them at once, and they keep a program alive whose main method has returned.
        pool.prestartAllCoreThreads();
        return new AsyncGroup(this, pool, true);
    }

    @Override
    public AsynchronousChannelGroup openAsynchronousChannelGroup(ExecutorService pool, int initialSize)
            throws IOException {
        return new AsyncGroup(this, Objects.requireNonNull(pool), initialSize == 0);
    }

    @Override
    public AsynchronousServerSocketChannel openAsynchronousServerSocketChannel(@Nullable AsynchronousChannelGroup group)
            throws IOException {
        return new AsyncListener(own(group), ServerSocketChannel.open());
    }

    @Override
    public AsynchronousSocketChannel openAsynchronousSocketChannel(@Nullable AsynchronousChannelGroup group)
            throws IOException {
        return new AsyncStream(own(group), SocketChannel.open());
    }

    private AsyncGroup own(@Nullable AsynchronousChannelGroup group) throws IOException {
        if (group instanceof AsyncGroup given) {
            return given;
        } else if (group != null) {
            throw new IllegalChannelGroupException();
        }
        if (defaultGroup == null) {
            defaultGroup = new AsyncGroup(this, PoolHooks.newDaemonPool(), true);
        }
        return defaultGroup;
    }
}
