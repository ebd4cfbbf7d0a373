package dev.replicheck.simnet.internal.program;

import dev.replicheck.simnet.internal.OutsideSimulation;
import dev.replicheck.simnet.internal.scheduler.Scheduler;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The right to run, of which a simulation has one. The thread that advances time, the driver, lends it to a program's
 * thread for one event and sleeps until it comes back. So checks and all other events run on the driver as ever.
 */
@OutsideSimulation("it is what makes real threads take turns")
final class Baton {
    /** How long a thread that is told to stop gets. The watchdog waits a second for the driver. */
    private static final long GRACE_NANOS = 700_000_000;

    private final Scheduler scheduler;
    private final AtomicReference<@Nullable Carrier> holder = new AtomicReference<>();
    private final Queue<Runnable> afterTheTurn = new ArrayDeque<>();
    private volatile Thread driver = Thread.currentThread();

    Baton(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    /** Runs a thread until it blocks, gives way or ends. */
    void lendTo(ProgramThread thread) {
        driver = Thread.currentThread();
        thread.state = ProgramThread.State.RUNNING;
        holder.set(thread.carrier);
        scheduler.moveTo(thread.thread);
        boolean interrupted = false;
        try {
            thread.carrier.resume();
            while (holder.get() != null && !interrupted) {
                LockSupport.park(this);
                interrupted = Thread.interrupted();
            }
            if (interrupted) {
                takeBackFrom(thread);
            }
        } finally {
            holder.set(null);
            scheduler.moveToThisThread();
        }
        if (thread.state == ProgramThread.State.DONE) {
            interrupted |= awaitRealEnd(thread.thread);
        }
        if (interrupted) {
            driver.interrupt();
        }
        while (!afterTheTurn.isEmpty()) {
            afterTheTurn.remove().run();
        }
    }

    /** Says whether the thread still had it. */
    boolean giveBack(Carrier carrier) {
        boolean had = holder.compareAndSet(carrier, null);
        if (had) {
            LockSupport.unpark(driver);
        }
        return had;
    }

    /** Runs work on the driver: now, or as soon as the baton is back. */
    void onDriver(Runnable work) {
        if (holder.get() == null) {
            work.run();
        } else {
            afterTheTurn.add(work);
        }
    }

    /** Whether a thread is the driver, or a program's in this simulation. */
    boolean isPartOfTheRun(Thread thread) {
        ProgramThread simulated = ProgramThread.of(thread);
        return simulated == null ? thread == driver : simulated.process.baton == this;
    }

    /** The run is being stopped, most likely because this thread is stuck. */
    private void takeBackFrom(ProgramThread thread) {
        scheduler.fail(new AssertionError("The run was interrupted", new InterruptedException()));
        thread.process.doom();
        Installation.agent().alarms().incrementAndGet();
        try {
            if (thread.carrier.hasBaton()) {
                thread.thread.interrupt();
            }
            long deadline = System.nanoTime() + GRACE_NANOS;
            while (holder.get() != null && deadline - System.nanoTime() > 0) {
                LockSupport.parkNanos(this, deadline - System.nanoTime());
                Thread.interrupted();
            }
            if (holder.compareAndSet(thread.carrier, null)) {
                thread.process.leaveBehind(thread);
            }
        } finally {
            Installation.agent().alarms().decrementAndGet();
        }
    }

    /** From then on the JDK's own answers about the thread are right. Says whether the driver was interrupted. */
    private static boolean awaitRealEnd(Thread thread) {
        boolean interrupted = false;
        while (thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        return interrupted;
    }
}
