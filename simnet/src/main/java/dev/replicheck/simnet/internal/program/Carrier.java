package dev.replicheck.simnet.internal.program;

import dev.replicheck.simnet.internal.OutsideSimulation;
import dev.replicheck.simnet.internal.agent.JdkAccess;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.VarHandle;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The real thread under a {@link ProgramThread}: how it starts, sleeps between its turns, and is woken.
 *
 * <p>The JDK's monitors stay real, and one of its synchronized methods takes its monitor before any hook can run. So a
 * thread that sleeps inside such monitors lets go of them by waiting on them, in turn if there are several. Whoever gets
 * in then finds that the simulated monitor is taken, and goes to sleep in the same way.
 */
@OutsideSimulation("it is what makes real threads take turns")
final class Carrier {
    private static final int LONGEST_STAY_MILLIS = 50;
    private static final MethodHandle START = JdkAccess.method(Thread.class, "start0", void.class);
    private static final MethodHandle UNPARK = JdkAccess.unsafe("unpark", void.class, Object.class);
    private static final VarHandle INTERRUPTED = JdkAccess.field(Thread.class, "interrupted", boolean.class);
    private static final VarHandle SEED = JdkAccess.field(Thread.class, "threadLocalRandomSeed", long.class);
    private static final VarHandle PROBE = JdkAccess.field(Thread.class, "threadLocalRandomProbe", int.class);
    private static final VarHandle SECONDARY =
            JdkAccess.field(Thread.class, "threadLocalRandomSecondarySeed", int.class);
    private static final Class<?> BLOCKER = JdkAccess.type("sun.nio.ch.Interruptible");
    private static final VarHandle BLOCKED_ON =
            JdkAccess.field(Thread.class, JdkAccess.JDK < 19 ? "blocker" : "nioBlocker", BLOCKER);

    final Thread thread;
    private final HeldMonitors held;
    private volatile boolean hasBaton;
    private boolean started;

    /** The interrupt status while the thread sleeps. The real one would end every real wait at once. */
    private boolean interrupted;

    private volatile @Nullable Object sleepsIn;

    Carrier(Thread thread, HeldMonitors held, long seed) {
        this.thread = thread;
        this.held = held;
        SEED.set(thread, seed);
        PROBE.set(thread, (int) (seed >>> 32) | 1);
        SECONDARY.set(thread, (int) seed | 1);
    }

    boolean hasBaton() {
        return hasBaton;
    }

    boolean hasStarted() {
        return started;
    }

    boolean isInterrupted() {
        return interrupted || (boolean) INTERRUPTED.getVolatile(thread);
    }

    void markInterrupted() {
        interrupted = true;
    }

    /** Does what {@link Thread#interrupt} does, short of waking the thread. */
    void interrupt() {
        interrupted = true;
        Object channel = BLOCKED_ON.getVolatile(thread);
        if (channel != null) {
            JdkAccess.call(JdkAccess.method(BLOCKER, "interrupt", void.class, Thread.class), channel, thread);
            if (JdkAccess.JDK >= 23) {
                JdkAccess.call(JdkAccess.method(BLOCKER, "postInterrupt", void.class), channel);
            }
        }
    }

    void resume() {
        Object monitor = sleepsIn;
        if (!started) {
            started = true;
            restoreInterrupt();
            hasBaton = true;
            try {
                START.invokeExact(thread);
            } catch (Throwable outOfThreads) {
                started = false;
                throw JdkAccess.rethrow(outOfThreads);
            }
        } else if (monitor != null) {
            synchronized (monitor) {
                hasBaton = true;
                monitor.notifyAll();
            }
        } else {
            hasBaton = true;
            unpark();
        }
    }

    /** Past the hook, which could take it for the program's: the thread may have had its turn already. */
    private void unpark() {
        try {
            UNPARK.invokeExact((Object) thread);
        } catch (Throwable thrown) {
            throw JdkAccess.rethrow(thrown);
        }
    }

    /** On the thread itself: gives the baton back, and returns when it has it again. */
    void suspend(Baton baton) {
        List<Object> monitors = held.realOnes();
        sleepsIn = monitors.isEmpty() ? null : monitors.get(0);
        interrupted |= Thread.interrupted();
        hasBaton = false;
        if (!baton.giveBack(this)) {
            hasBaton = true;
        }
        for (int turn = 0; !hasBaton; turn++) {
            sleepsIn = monitors.isEmpty() ? null : monitors.get(turn % monitors.size());
            // Few threads ever try to get in, so a long sleeper changes monitors less and less often.
            sleep(sleepsIn, monitors.size() > 1 ? Math.min(turn + 2, LONGEST_STAY_MILLIS) : 0);
        }
        sleepsIn = null;
        restoreInterrupt();
    }

    @SuppressWarnings("InfiniteLoopStatement") // it cannot be stopped, and must not run
    void suspendForEver(Baton baton) {
        baton.giveBack(this);
        while (true) {
            sleep(null, 0);
        }
    }

    @SuppressWarnings("WaitNotInLoop") // the callers loop
    private static void sleep(@Nullable Object monitor, long millis) {
        try {
            if (monitor == null) {
                LockSupport.park();
                Thread.interrupted();
            } else {
                monitor.wait(millis);
            }
        } catch (InterruptedException notTheProgramsOwn) {
            // Only the baton ends this sleep.
        }
    }

    private void restoreInterrupt() {
        if (interrupted) {
            interrupted = false;
            INTERRUPTED.setVolatile(thread, true);
        }
    }
}
