package dev.replicheck.simnet.internal.program;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The monitors of one process. A monitor has no record of its own: its owner is whichever suspended thread has it on its
 * stack. Few threads are suspended inside one, so entering is cheap.
 */
public final class Monitors {
    private final List<ProgramThread> suspendedOwners = new ArrayList<>();
    private final List<ProgramThread> entering = new ArrayList<>();
    private final List<ProgramThread> waiting = new ArrayList<>();

    Monitors() {}

    /** {@code real} says that the JDK's code takes the real monitor too. */
    void enter(ProgramThread thread, Object monitor, boolean real) {
        if (ownerOf(monitor) != null) {
            thread.held.awaited = monitor;
            awaitRelease(thread, monitor);
        }
        thread.held.push(monitor, real);
    }

    void exit(ProgramThread thread, @Nullable Object monitor) {
        Object left = thread.held.pop(monitor);
        if (left != null && !entering.isEmpty() && !thread.held.owns(left)) {
            released(left);
        }
    }

    public boolean holds(ProgramThread thread, Object monitor) {
        return thread.held.owns(monitor) || Thread.holdsLock(monitor);
    }

    public void await(ProgramThread thread, Object monitor, long timeoutNanos) throws InterruptedException {
        requireOwner(thread, monitor);
        if (!thread.isInterrupted()) {
            thread.held.awaited = monitor;
            released(monitor);
            waiting.add(thread);
            ProgramThread.Wake wake = thread.block(waitOn(thread, monitor), timeoutNanos);
            // A notification that is given between a time-out or an interrupt and this line goes to another thread.
            waiting.remove(thread);
            awaitRelease(thread, monitor);
            if (wake != ProgramThread.Wake.INTERRUPTED) {
                return;
            }
        }
        Thread.interrupted();
        throw new InterruptedException();
    }

    public void notify(ProgramThread thread, Object monitor, boolean all) {
        requireOwner(thread, monitor);
        if (all) {
            notifyWaiters(monitor);
            return;
        }
        List<ProgramThread> candidates = new ArrayList<>();
        for (ProgramThread waiter : waiting) {
            if (waiter.held.awaited == monitor && waiter.isBlockedIn(Wait.Kind.NOTIFICATION)) {
                candidates.add(waiter);
            }
        }
        if (!candidates.isEmpty()) {
            candidates.get(thread.process.turns.choose(candidates)).wake(Wait.Kind.NOTIFICATION);
        }
    }

    void notifyWaiters(Object monitor) {
        for (ProgramThread waiter : waiting) {
            if (waiter.held.awaited == monitor) {
                waiter.wake(Wait.Kind.NOTIFICATION);
            }
        }
    }

    void suspended(ProgramThread thread) {
        if (thread.held.ownsAny()) {
            suspendedOwners.add(thread);
        }
    }

    void resumed(ProgramThread thread) {
        suspendedOwners.remove(thread);
    }

    private void awaitRelease(ProgramThread thread, Object monitor) {
        while (ownerOf(monitor) != null) {
            entering.add(thread);
            thread.block(
                    new Wait(
                            Wait.Kind.MONITOR,
                            () -> "the monitor of " + describe(monitor),
                            false,
                            () -> ownerOf(monitor)),
                    ProgramThread.FOREVER);
            entering.remove(thread);
        }
        thread.held.awaited = null;
    }

    private void released(Object monitor) {
        for (ProgramThread contender : entering) {
            if (contender.held.awaited == monitor) {
                contender.wake(Wait.Kind.MONITOR);
            }
        }
    }

    private @Nullable ProgramThread ownerOf(Object monitor) {
        for (int i = 0; i < suspendedOwners.size(); i++) {
            if (suspendedOwners.get(i).held.owns(monitor)) {
                return suspendedOwners.get(i);
            }
        }
        return null;
    }

    private void requireOwner(ProgramThread thread, Object monitor) {
        if (!holds(thread, monitor)) {
            throw new IllegalMonitorStateException("current thread is not owner");
        }
    }

    private static Wait waitOn(ProgramThread thread, Object monitor) {
        ProgramThread joined = monitor instanceof Thread other ? ProgramThread.of(other) : null;
        if (joined == null) {
            return new Wait(Wait.Kind.NOTIFICATION, () -> "a notification on " + describe(monitor), true, Wait.NOBODY);
        }
        // A server's main thread may join itself, to wait for ever.
        return new Wait(
                Wait.Kind.NOTIFICATION,
                () -> "the end of \"" + joined.name() + "\"",
                true,
                joined == thread ? Wait.NOBODY : () -> joined);
    }

    /** Names an object without running any of its code. */
    static String describe(Object object) {
        return object instanceof Class<?> type
                ? "the class " + type.getName()
                : "a " + IdentityHashes.stableName(object.getClass());
    }
}
