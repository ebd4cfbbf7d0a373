package dev.replicheck.simnet.internal.program;

import dev.replicheck.simnet.internal.OutsideSimulation;
import dev.replicheck.simnet.internal.agent.JdkAccess;
import java.lang.invoke.VarHandle;
import java.util.concurrent.locks.AbstractOwnableSynchronizer;
import java.util.concurrent.locks.AbstractQueuedSynchronizer;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** One thread's {@code park} and {@code sleep}, on which all of {@code java.util.concurrent} stands. */
@OutsideSimulation("a lock of the JDK's own may be held by any thread of the JVM")
public final class Parking {
    /** No system parks for less, and a loop of shorter parks would never get anywhere. */
    private static final long SHORTEST_PARK = 50_000;

    private static final long REAL_PARK = 100_000;
    private static final VarHandle OWNER =
            JdkAccess.field(AbstractOwnableSynchronizer.class, "exclusiveOwnerThread", Thread.class);
    private static final Wait SLEEP = new Wait(Wait.Kind.SLEEP, () -> "the end of a sleep", true, Wait.NOBODY);

    private final ProgramThread thread;
    private boolean permit;
    private @Nullable Object retried;
    private volatile boolean metRealThreads;

    Parking(ProgramThread thread) {
        this.thread = thread;
    }

    public void sleep(long nanos) throws InterruptedException {
        if (thread.block(SLEEP, nanos) == ProgramThread.Wake.INTERRUPTED) {
            Thread.interrupted();
            throw new InterruptedException("sleep interrupted");
        }
    }

    public void park(long nanos) {
        thread.unwindIfEnded();
        Object blocker = LockSupport.getBlocker(thread.thread);
        if (blocker instanceof AbstractQueuedSynchronizer lock && waitsForARealThread(lock)) {
            return;
        }
        if (!permit) {
            Wait wait = new Wait(
                    Wait.Kind.PERMIT,
                    () -> describe(blocker),
                    true,
                    blocker instanceof AbstractOwnableSynchronizer lock ? () -> ownerOf(lock) : Wait.NOBODY);
            thread.block(wait, nanos <= 0 ? 0 : Math.max(nanos, SHORTEST_PARK));
        }
        permit = false;
    }

    /** Whether an unpark by the calling thread is meant for the program, and not for the real thread under it. */
    public boolean takesUnpark() {
        return thread.isSuspended() || (thread.thread == Thread.currentThread() && thread.outside == 0);
    }

    public void unpark() {
        SimProcess process = thread.process;
        if (process.hasEnded()) {
            return;
        }
        if (process.machine().scheduler().owns(Thread.currentThread())) {
            permit = true;
            thread.wake(Wait.Kind.PERMIT);
        } else if (!metRealThreads && !isUnlocking()) {
            process.machine()
                    .scheduler()
                    .fail(new ProgramFailure(thread + " was woken by the real thread \""
                            + Thread.currentThread().getName() + "\", which runs outside the simulation."));
        }
    }

    /**
     * Some locks in the JDK are shared by the whole JVM. A thread outside the run will release such a lock in real time,
     * so the wait is real too and leaves no mark on the run. Every caller of {@code park} tries again when it returns.
     */
    private boolean waitsForARealThread(AbstractQueuedSynchronizer lock) {
        Thread owner = (Thread) OWNER.getVolatile(lock);
        boolean isMutex = lock.getClass().getNestHost() == ReentrantLock.class;
        Thread ahead = owner == null && isMutex ? lock.getFirstQueuedThread() : owner;
        if (ahead != null && ahead.isAlive() && !thread.process.baton.isPartOfTheRun(ahead)) {
            metRealThreads = true;
            ProgramThread.runOutside(() -> LockSupport.parkNanos(REAL_PARK));
            return true;
        }
        // A real thread may have let go just now.
        boolean retry = isMutex && owner == null && retried != lock;
        retried = retry ? lock : null;
        return retry;
    }

    private static boolean isUnlocking() {
        return StackWalker.getInstance()
                .walk(frames -> frames.anyMatch(frame -> frame.getMethodName().equals("unlock")));
    }

    /** By the class that the program knows, and not the one nested in it that does the parking. */
    private static String describe(@Nullable Object blocker) {
        if (blocker == null) {
            return "an unpark";
        }
        if (blocker instanceof Condition) {
            return "a signal on a " + Condition.class.getName();
        }
        Class<?> type = blocker.getClass();
        String what = type.getModule().isNamed() ? "a " + type.getNestHost().getName() : Monitors.describe(blocker);
        Thread owner = blocker instanceof AbstractOwnableSynchronizer lock ? (Thread) OWNER.getVolatile(lock) : null;
        return owner == null || ProgramThread.of(owner) != null
                ? what
                : what + ", which \"" + owner.getName() + "\" still held when it ended";
    }

    private @Nullable ProgramThread ownerOf(AbstractOwnableSynchronizer lock) {
        ProgramThread owner = ProgramThread.of((Thread) OWNER.getVolatile(lock));
        return owner == thread ? null : owner;
    }
}
