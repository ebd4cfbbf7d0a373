package dev.replicheck.runtime.internal.node;

import dev.replicheck.runtime.Subscription;
import org.jspecify.annotations.Nullable;

/** A timer that is set only while there is work for it, so that an idle node has nothing scheduled. */
public final class Alarm {
    private final NodeLoop loop;
    private final Runnable task;
    private @Nullable Subscription timer;
    private long setting;

    public Alarm(NodeLoop loop, Runnable task) {
        this.loop = loop;
        this.task = task;
    }

    /** Sets the alarm, unless it is set already. */
    public void set(long delayNanos) {
        if (timer == null && !loop.isHalted()) {
            long current = ++setting;
            loop.alarms().add(this);
            timer = loop.environment().schedule(delayNanos, () -> loop.event(() -> ring(current)));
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

    // An event that ran ahead of this one may have cancelled the alarm, or set it anew.
    private void ring(long due) {
        if (timer != null && due == setting) {
            clear();
            task.run();
        }
    }

    private void clear() {
        timer = null;
        loop.alarms().remove(this);
    }
}
