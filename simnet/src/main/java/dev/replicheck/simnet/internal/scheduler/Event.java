package dev.replicheck.simnet.internal.scheduler;

import dev.replicheck.simnet.Cancellable;
import org.jspecify.annotations.Nullable;

/** Something that happens at a virtual time. It can be scheduled again and again, so hot paths allocate nothing. */
public abstract class Event implements Cancellable, Comparable<Event> {
    static final long IDLE = 0;
    static final long UNRANKED = -1;

    protected final Scheduler scheduler;
    final @Nullable Machine host;

    /** Work of the host's process, which a pause holds and a crash discards; otherwise work of its network stack. */
    final boolean inProcess;

    /** Counts up with each scheduling in the run, and so names this one. */
    long ticket = IDLE;

    long time;

    /** Its host's rank at that time, which is worked out only if another host has an event then. */
    long rank;

    /** False once it has left the queue, if only for its host's backlog. */
    boolean isQueued;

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
        if (ticket != IDLE) {
            scheduler.withdraw(this);
        }
    }

    /** The order of firing. */
    @Override
    public final int compareTo(Event other) {
        if (time != other.time) {
            return Long.compare(time, other.time);
        }
        return host == other.host || rank() == other.rank()
                ? Long.compare(ticket, other.ticket)
                : Long.compare(rank, other.rank);
    }

    private long rank() {
        if (rank == UNRANKED) {
            rank = host == null ? 0 : scheduler.choices().tieRank(host.key(), time);
        }
        return rank;
    }
}
