package dev.replicheck.simnet.internal.channel;

import dev.replicheck.simnet.Cancellable;
import dev.replicheck.simnet.internal.scheduler.Machine;
import dev.replicheck.simnet.internal.scheduler.TaskNames;
import io.netty.util.Timeout;
import io.netty.util.Timer;
import io.netty.util.TimerTask;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Stands in for {@code HashedWheelTimer}, on a host's timers. */
final class NettyTimer implements Timer {
    private final Machine host;
    private final Set<Timeout> pending = new LinkedHashSet<>();
    private boolean stopped;

    NettyTimer(Machine host) {
        this.host = host;
    }

    @Override
    public Timeout newTimeout(TimerTask task, long delay, TimeUnit unit) {
        if (stopped) {
            throw new IllegalStateException("The timer has been stopped");
        }
        Timeout timeout = new Pending(task, unit.toNanos(delay));
        pending.add(timeout);
        return timeout;
    }

    @Override
    public Set<Timeout> stop() {
        stopped = true;
        Set<Timeout> unprocessed = new LinkedHashSet<>(pending);
        unprocessed.forEach(Timeout::cancel);
        return unprocessed;
    }

    private final class Pending implements Timeout, Runnable, TaskNames.Wrapper {
        private final TimerTask task;
        private final Cancellable hostTimer;
        private boolean expired;

        Pending(TimerTask task, long delayNanos) {
            this.task = task;
            hostTimer = host.schedule(delayNanos, 0, this);
        }

        @Override
        public void run() {
            expired = pending.remove(this);
            try {
                task.run(this);
            } catch (Exception e) {
                host.scheduler().escaped(host, "a timer of " + TaskNames.of(task), e);
            }
        }

        @Override
        public boolean cancel() {
            hostTimer.cancel();
            return pending.remove(this);
        }

        @Override
        public boolean isExpired() {
            return expired;
        }

        @Override
        public boolean isCancelled() {
            return !expired && !pending.contains(this);
        }

        @Override
        public Timer timer() {
            return NettyTimer.this;
        }

        @Override
        public TimerTask task() {
            return task;
        }

        @Override
        public Object wrapped() {
            return task;
        }
    }
}
