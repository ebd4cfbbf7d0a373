package dev.replicheck.simnet.internal.scheduler;

import dev.replicheck.simnet.internal.trace.TraceEvent;
import org.jspecify.annotations.Nullable;

/** A timer whose deadline is on its host's clock. */
final class HostTimer extends Event {
    private final Machine owner;
    private final long period;
    private final Runnable task;
    private final FaultCallers.@Nullable Caller caller;
    private long deadline;

    /** A {@code period} of 0 fires once. A timer that the user sets to fire once may be meant to end a fault. */
    HostTimer(Machine owner, long deadline, long period, boolean users, Runnable task) {
        super(owner.scheduler(), owner, true);
        this.owner = owner;
        this.deadline = deadline;
        this.period = period;
        this.task = task;
        caller = users && period == 0 ? scheduler.faultCallers().newTimer() : null;
    }

    boolean isUsers() {
        return caller != null;
    }

    void arm() {
        scheduleAt(owner.worldTimeOf(deadline));
    }

    @Override
    protected void fire() {
        if (period > 0) {
            deadline = Scheduler.plus(deadline, period);
            long behind = owner.nanoTime() - deadline;
            if (behind >= 0) {
                deadline += (behind / period + 1) * period;
            }
            arm();
        }
        if (scheduler.trace().isRecording()) {
            scheduler.trace().add(new TraceEvent.TimerFired(scheduler.now(), owner.name(), label()));
        }
        if (caller == null) {
            task.run();
        } else {
            caller.run(task);
        }
    }

    @Override
    protected String label() {
        return "a timer of " + TaskNames.of(task);
    }
}
