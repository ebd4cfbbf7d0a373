package dev.replicheck.runtime.internal.node;

import dev.replicheck.runtime.Subscription;
import org.jspecify.annotations.Nullable;

/** A timer that is set only while there is work for it, so that an idle node has nothing scheduled. */
public final class Alarm {
    private final NodeLoop loop;
    private final Runnable task;
    private @Nullable Subscription timer;

    public Alarm(NodeLoop loop, Runnable task) {
        this.loop = loop;
        this.task = task;
    }

    /** Sets the alarm, unless it is set already. */
    public void set(long delayNanos) {
        if (timer == null) {
            timer = loop.schedule(delayNanos, () -> {
                timer = null;
                task.run();
            });
        }
    }

    public boolean isSet() {
        return timer != null;
    }

    public void cancel() {
        if (timer != null) {
            timer.cancel();
            timer = null;
        }
    }
}
