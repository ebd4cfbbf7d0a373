package dev.replicheck.simnet.internal.scheduler;

import org.jspecify.annotations.Nullable;

/** An event that runs a {@link Runnable}. */
public final class Task extends Event {
    private final String label;
    private final Runnable work;

    /** Work of a host's process, or of the test if there is no host. */
    public Task(Scheduler scheduler, @Nullable Machine host, String label, Runnable work) {
        this(scheduler, host, true, label, work);
    }

    private Task(Scheduler scheduler, @Nullable Machine host, boolean inProcess, String label, Runnable work) {
        super(scheduler, host, inProcess);
        this.label = label;
        this.work = work;
    }

    /** Work beneath a host's process, which goes on while the host is paused or down. */
    public static Task beneath(Machine host, String label, Runnable work) {
        return new Task(host.scheduler(), host, false, label, work);
    }

    @Override
    protected void fire() {
        work.run();
    }

    @Override
    protected String label() {
        return label;
    }
}
