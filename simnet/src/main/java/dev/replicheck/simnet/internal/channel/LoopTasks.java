package dev.replicheck.simnet.internal.channel;

import dev.replicheck.simnet.internal.scheduler.Event;
import dev.replicheck.simnet.internal.scheduler.Scheduler;
import dev.replicheck.simnet.internal.scheduler.TaskNames;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * An event loop's queue of tasks, each an event of its host.
 *
 * <p>Tasks take no time, so a task that keeps queueing itself until a timer fires would hold that timer off for ever.
 * A task's <em>depth</em> is how many tasks led to it. Past a depth that no ordinary code reaches, each task keeps the
 * loop busy for a while, and for longer the deeper it is: a long wait then costs few events, and a long chain little time.
 *
 * <p>A timer with no delay is a task too. As in Netty it joins the queue only when the loop next looks at its timers,
 * which is once the queue has run dry, or has had a fair share.
 */
final class LoopTasks {
    private static final int FREE_DEPTH = 1_000;
    private static final int DEPTH_PER_NANOSECOND = 10;
    private static final int FAIR_SHARE = 64;

    private final NettyProcess process;
    private final Runnable onDry;
    private final ArrayDeque<Queued> dueTimers = new ArrayDeque<>(0);
    private @Nullable Queued running;
    private int queued;
    private int ranBeforeTimers;
    private long busyUntil;

    LoopTasks(NettyProcess process, Runnable onDry) {
        this.process = process;
        this.onDry = onDry;
    }

    void add(Runnable task) {
        enqueue(new Queued(task));
    }

    void addDueTimer(Runnable task) {
        dueTimers.add(new Queued(task));
        if (running == null && dueTimers.size() == 1) {
            // Behind what the running handler goes on to queue, and ahead of what those tasks queue.
            add(this::takeTimers);
        }
    }

    private void takeTimers() {
        ranBeforeTimers = 0;
        while (!dueTimers.isEmpty()) {
            enqueue(dueTimers.remove());
        }
    }

    private void enqueue(Queued task) {
        queued++;
        task.scheduleAt(busyUntil);
    }

    private final class Queued extends Event {
        private final Runnable task;
        private final long depth = running == null ? 0 : running.depth + 1;

        Queued(Runnable task) {
            super(process.scheduler, process.host, true);
            this.task = task;
        }

        @Override
        protected void fire() {
            if (depth > FREE_DEPTH) {
                busyUntil = Scheduler.plus(Math.max(busyUntil, scheduler.now()), depth / DEPTH_PER_NANOSECOND);
            }
            running = this;
            try {
                task.run();
            } finally {
                running = null;
                queued--;
                if (!dueTimers.isEmpty() && (queued == 0 || ++ranBeforeTimers >= FAIR_SHARE) && process.isAlive()) {
                    takeTimers();
                }
            }
            if (queued == 0) {
                onDry.run();
            }
        }

        @Override
        protected String label() {
            return "a task of " + TaskNames.of(task);
        }
    }
}
