package dev.replicheck.runtime.internal.node;

import dev.replicheck.runtime.Subscription;
import org.jspecify.annotations.Nullable;

/** A timer that is set only while there is work for it, so that an idle node has nothing scheduled. */
public final class Alarm {
    private final NodeLoop loop;
    private final Runnable task;
    private final Runnable onTimer = this::fallDue;
    private final Runnable onTurn = this::ring;
    private @Nullable Subscription timer;
    private boolean isDue;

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
            timer = loop.environment().schedule(delayNanos, onTimer);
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
            timer.cancel();
            clear();
        }
    }

    private void fallDue() {
        isDue = timer != null;
        loop.event(onTurn);
    }

    // An event that ran ahead of this one may have cancelled the alarm, or set it anew.
    private void ring() {
        if (isDue) {
            clear();
            task.run();
        }
    }

    private void clear() {
        timer = null;
        isDue = false;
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
}
