package dev.replicheck.simnet.internal;

import org.jspecify.annotations.Nullable;

/** An event that runs a {@link Runnable}. */
public final class Task extends Event {
    private final String label;
    private final Runnable work;

    /** Work of a host's process, or of the test if there is no host. */
    public Task(World world, @Nullable SimHost host, String label, Runnable work) {
        this(world, host, true, label, work);
    }

    private Task(World world, @Nullable SimHost host, boolean inProcess, String label, Runnable work) {
        super(world, host, inProcess);
        this.label = label;
        this.work = work;
    }

    /** Work beneath a host's process, which goes on while the host is paused or down. */
    public static Task beneath(SimHost host, String label, Runnable work) {
        return new Task(host.world(), host, false, label, work);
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
