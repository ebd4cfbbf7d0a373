package dev.replicheck.runtime.internal.node;

import dev.replicheck.runtime.Subscription;
import dev.replicheck.runtime.internal.probe.Probe;
import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a node's events one at a time, each to its end, and sends what they wrote once they are done. */
public final class NodeLoop {
    private static final Logger LOG = LoggerFactory.getLogger(NodeLoop.class);

    private final NodeEnvironment environment;
    private final ArrayDeque<Runnable> followUps = new ArrayDeque<>();
    private final Set<Timer> timers = new LinkedHashSet<>();
    private final long startedAt;
    private long eventBeganAt;
    private boolean busy;
    private boolean halted;

    public NodeLoop(NodeEnvironment environment) {
        this.environment = environment;
        startedAt = environment.nanoTime();
    }

    public NodeEnvironment environment() {
        return environment;
    }

    public String name() {
        return environment.name();
    }

    public Probe probe() {
        return environment.probe();
    }

    /** Returns the nanoseconds since the node was made. */
    public long now() {
        return environment.nanoTime() - startedAt;
    }

    /** Is {@link #now}, except that it stands still while an event runs. */
    public long eventTime() {
        return busy ? eventBeganAt : now();
    }

    public boolean isHalted() {
        return halted;
    }

    public int timerCount() {
        return timers.size();
    }

    /** Runs an event now, or after the one that is running. Netty reports some things from inside a write. */
    public void event(Runnable task) {
        if (!halted) {
            followUps.add(task);
            runFollowUps();
        }
    }

    /** Runs code now, as part of the running event if there is one. Exceptions reach the caller. */
    public void run(Runnable code) {
        boolean wasBusy = busy;
        eventBeganAt = eventTime();
        busy = true;
        try {
            code.run();
        } finally {
            busy = wasBusy;
            runFollowUps();
        }
    }

    /** Runs code that must not take the node down with it. */
    public void guard(String where, Runnable code) {
        try {
            code.run();
        } catch (RuntimeException | AssertionError e) {
            failed(where, e);
        }
    }

    public void failed(String where, Throwable thrown) {
        LOG.error("{} failed on {}", where, name(), thrown);
        probe().failed(where, thrown);
    }

    public Subscription schedule(long delayNanos, Runnable task) {
        Timer timer = new Timer(task);
        if (!halted) {
            timers.add(timer);
            timer.scheduled = environment.schedule(delayNanos, timer);
        }
        return timer;
    }

    public void halt() {
        halted = true;
        followUps.clear();
        List.copyOf(timers).forEach(Timer::cancel);
    }

    private void runFollowUps() {
        if (busy) {
            return;
        }
        busy = true;
        try {
            while (!followUps.isEmpty()) {
                eventBeganAt = now();
                guard("an event", followUps.remove());
            }
        } finally {
            busy = false;
        }
    }

    private final class Timer implements Subscription, Runnable {
        private final Runnable task;
        private @Nullable Subscription scheduled;

        Timer(Runnable task) {
            this.task = task;
        }

        @Override
        public void run() {
            event(() -> {
                if (timers.remove(this)) {
                    task.run();
                }
            });
        }

        @Override
        public void cancel() {
            if (timers.remove(this) && scheduled != null) {
                scheduled.cancel();
            }
        }
    }
}
