package dev.replicheck.simnet.internal.scheduler;

import dev.replicheck.simnet.Cancellable;
import org.jspecify.annotations.Nullable;

/** Something that happens at a virtual time. It can be scheduled again and again, so hot paths allocate nothing. */
public abstract class Event implements Cancellable {
    static final long IDLE = 0;

    protected final Scheduler scheduler;
    final @Nullable Machine host;

    /** Work of the host's process, which a pause holds and a crash discards; otherwise work of its network stack. */
    final boolean inProcess;

    /** Names the one queue entry that is live. Entries with another ticket were cancelled. */
    long ticket = IDLE;

    long time;

    protected Event(Scheduler scheduler, @Nullable Machine host, boolean inProcess) {
        this.scheduler = scheduler;
        this.host = host;
        this.inProcess = inProcess;
    }

    /** Does the work. */
    protected abstract void fire() throws Exception;

    /** Says what this is, for failures. */
    protected abstract String label();

    /** Schedules this at a time, or now if that has passed, in place of any earlier scheduling. */
    public final void scheduleAt(long nanos) {
        scheduler.enqueue(this, nanos);
    }

    /** Schedules this unless it is already due by then. */
    public final void scheduleBy(long nanos) {
        if (ticket == IDLE || time > nanos) {
            scheduler.enqueue(this, nanos);
        }
    }

    /** Whether this is waiting to fire. */
    public final boolean isScheduled() {
        return ticket != IDLE;
    }

    @Override
    public void cancel() {
        ticket = IDLE;
    }
}
