package dev.replicheck.simnet.internal.channel;

import io.netty.channel.group.ChannelGroupFuture;
import io.netty.util.concurrent.DefaultPromise;
import io.netty.util.concurrent.Future;
import java.lang.reflect.Field;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Lets a test wait for a {@link ChannelGroupFuture}. Netty makes that future itself, mostly on {@code
 * GlobalEventExecutor}, where a wait would block the simulation's only thread for good.
 *
 * <p>The future shows itself when it listens to a simulated channel's promise, and is then given an executor of ours.
 * Before a promise blocks, it asks its executor whether that would be a deadlock, and ours advances time to answer.
 */
final class GroupFutures extends SimEventLoop {
    /** The time-out of a wait is not passed on to the executor, so this stands in for it. */
    private static final long TIMED_WAIT = TimeUnit.SECONDS.toNanos(30);

    private static final String GROUP_FUTURES_PART = "io.netty.channel.group.DefaultChannelGroupFuture$";

    private final Future<?> future;

    private GroupFutures(NettyProcess process, Future<?> future) {
        super(process);
        this.future = future;
    }

    /** Takes over the group's future that a listener belongs to, if it belongs to one. */
    static void adoptOwnerOf(Object listener, NettyProcess process) {
        if (!listener.getClass().getName().startsWith(GROUP_FUTURES_PART)) {
            return;
        }
        try {
            Field executor = DefaultPromise.class.getDeclaredField("executor");
            for (Field owner : listener.getClass().getDeclaredFields()) {
                if (ChannelGroupFuture.class.isAssignableFrom(owner.getType())
                        && owner.trySetAccessible()
                        && executor.trySetAccessible()) {
                    Future<?> future = (Future<?>) owner.get(listener);
                    executor.set(future, new GroupFutures(process, future));
                }
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("This Netty's ChannelGroupFuture cannot run on virtual time", e);
        }
    }

    @Override
    public boolean inEventLoop(Thread candidate) {
        if (!process.scheduler.owns(candidate)) {
            return false;
        }
        List<String> callers = StackWalker.getInstance()
                .walk(frames -> frames.limit(5)
                        .map(StackWalker.StackFrame::getMethodName)
                        .toList());
        if (!callers.contains("checkDeadLock") || process.scheduler.inEvent()) {
            return true;
        }
        if (callers.contains("await0")) {
            process.await(future, TIMED_WAIT);
        } else {
            process.await(future);
        }
        return false;
    }

    @Override
    public void execute(Runnable task) {
        process.loop().execute(task);
    }
}
