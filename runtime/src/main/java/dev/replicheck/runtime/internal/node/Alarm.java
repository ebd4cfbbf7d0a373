package dev.replicheck.runtime.internal.node;

import dev.replicheck.runtime.Subscription;
import org.jspecify.annotations.Nullable;

/** A timer that is set only while there is work for it, so that an idle node has nothing scheduled. */
public final class Alarm {
    private final NodeLoop loop;
    private final Runnable task;
    private @Nullable Timer timer;

    // Its neighbours among the loop's alarms, while it is set.
    @Nullable
    Alarm older;

    private @Nullable Alarm newer;

    public Alarm(NodeLoop loop, Runnable task) {
        this.loop = loop;
        this.task = task;
    }

    /** Sets the alarm, unless it is set already. */
    public void set(long delayNanos) {
        if (timer == null && !loop.isHalted()) {
            timer = new Timer(delayNanos);
            older = loop.newestAlarm;
            loop.newestAlarm = this;
            if (older != null) {
                older.newer = this;
            }
        }
    }

    public boolean isSet() {
        return timer != null;
    }

    public void cancel() {
        if (timer != null) {
            timer.scheduled.cancel();
            clear();
        }
    }

    private void clear() {
        timer = null;
        if (older != null) {
            older.newer = newer;
        }
        if (newer != null) {
            newer.older = older;
        } else {
            loop.newestAlarm = older;
        }
        older = null;
        newer = null;
    }

    /** It runs twice: as it falls due, and in its turn among the loop's events. */
    private final class Timer implements Runnable {
        final Subscription scheduled;
        private boolean isDue;

        Timer(long delayNanos) {
            scheduled = loop.environment().schedule(delayNanos, this);
        }

        @Override
        public void run() {
            if (!isDue) {
                isDue = true;
                loop.event(this);
            } else if (timer == this) {
                // Or else an event that ran ahead of this one has cancelled the alarm, and may have set it anew.
                clear();
                task.run();
            }
        }
    }
}
