package dev.replicheck.runtime.internal.copies;

import dev.replicheck.runtime.Subscription;
import dev.replicheck.runtime.internal.node.Alarm;
import dev.replicheck.runtime.internal.node.NodeLoop;
import java.time.Duration;

/** A timer of game code's. It waits while the node may not run any. */
final class GameTimer implements Subscription {
    private final GameNode node;
    private final Alarm alarm;
    private final long delayNanos;
    private final boolean repeats;
    private final Runnable task;
    private boolean cancelled;

    GameTimer(NodeLoop loop, GameNode node, Duration delay, boolean repeats, Runnable task) {
        if (delay.isNegative() || (repeats && delay.isZero())) {
            throw new IllegalArgumentException("A timer cannot run " + (repeats ? "every " : "after ") + delay);
        }
        this.node = node;
        this.delayNanos = delay.toNanos();
        this.repeats = repeats;
        this.task = task;
        alarm = new Alarm(loop, () -> node.whenRunning(this::fire));
        alarm.set(delayNanos);
    }

    @Override
    public void cancel() {
        cancelled = true;
        alarm.cancel();
    }

    private void fire() {
        if (!cancelled && node.runsTimers()) {
            if (repeats) {
                alarm.set(delayNanos);
            }
            node.guard("a timer", task);
        }
    }
}
