package dev.replicheck.simnet.internal.channel;

import dev.replicheck.simnet.Cancellable;
import dev.replicheck.simnet.internal.scheduler.Scheduler;
import dev.replicheck.simnet.internal.scheduler.TaskNames;
import io.netty.util.concurrent.ScheduledFuture;
import java.util.concurrent.Callable;
import java.util.concurrent.Delayed;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A task of an event loop that has a future, on a timer of the host. */
final class ScheduledTask<V> extends SimPromise<V> implements ScheduledFuture<V>, Runnable, TaskNames.Wrapper {
    /** How a task goes on after a run, and where its exception goes. */
    enum Kind {
        /** Runs once. The caller wants the outcome, so an exception goes to the future alone. */
        CALL,
        ONCE,
        FIXED_RATE,
        FIXED_DELAY
    }

    private final SimEventLoop loop;
    private final Object origin;
    private final Callable<V> work;
    private final Kind kind;
    private final long period;
    private long deadline;
    private @Nullable Cancellable timer;

    ScheduledTask(SimEventLoop loop, Object origin, Callable<V> work, Kind kind, long period) {
        super(loop);
        this.loop = loop;
        this.origin = origin;
        this.work = work;
        this.kind = kind;
        this.period = period;
    }

    void runIn(long delayNanos) {
        if (delayNanos > 0) {
            runAt(Scheduler.plus(loop.process.host.nanoTime(), delayNanos));
        } else if (loop.process.isAlive()) {
            deadline = loop.process.host.nanoTime();
            loop.runDue(this);
        }
    }

    private void runAt(long hostTime) {
        deadline = hostTime;
        if (loop.process.isAlive()) {
            timer = loop.process.host.schedule(deadline - loop.process.host.nanoTime(), 0, this);
        }
    }

    @Override
    public void run() {
        boolean periodic = kind == Kind.FIXED_RATE || kind == Kind.FIXED_DELAY;
        if (periodic ? isDone() : !setUncancellable()) {
            return;
        }
        try {
            V result = work.call();
            if (!periodic) {
                loop.finished(this);
                trySuccess(result);
            } else if (!isDone()) {
                runAt(Scheduler.plus(kind == Kind.FIXED_RATE ? deadline : loop.process.host.nanoTime(), period));
            }
        } catch (Throwable e) {
            loop.finished(this);
            tryFailure(e);
            if (kind != Kind.CALL) {
                loop.process.scheduler.escaped(loop.process.host, "a scheduled task of " + TaskNames.of(origin), e);
            }
        }
    }

    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        boolean cancelled = super.cancel(mayInterruptIfRunning);
        if (cancelled) {
            if (timer != null) {
                timer.cancel();
            }
            loop.finished(this);
        }
        return cancelled;
    }

    @Override
    public long getDelay(TimeUnit unit) {
        return unit.convert(Math.max(0, deadline - loop.process.host.nanoTime()), TimeUnit.NANOSECONDS);
    }

    @Override
    public int compareTo(Delayed other) {
        return Long.compare(getDelay(TimeUnit.NANOSECONDS), other.getDelay(TimeUnit.NANOSECONDS));
    }

    @Override
    public Object wrapped() {
        return origin;
    }
}
