package dev.replicheck.simnet.internal.hook;

import static dev.replicheck.simnet.internal.agent.Hook.At.CALL;
import static dev.replicheck.simnet.internal.agent.Hook.EVERYWHERE;

import dev.replicheck.simnet.internal.OutsideSimulation;
import dev.replicheck.simnet.internal.agent.Hook;
import dev.replicheck.simnet.internal.program.ProgramThread;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Every way in which a thread waits for another, or for time. */
@OutsideSimulation("it tells real pools from simulated ones")
public final class WaitHooks {
    private WaitHooks() {}

    @Hook(value = "java.lang.Object#wait", at = CALL, within = EVERYWHERE)
    public static void await(Object monitor) throws InterruptedException {
        await(monitor, 0, 0);
    }

    @Hook(value = "java.lang.Object#wait", at = CALL, within = EVERYWHERE)
    public static void await(Object monitor, long millis) throws InterruptedException {
        await(monitor, millis, 0);
    }

    @Hook(value = "java.lang.Object#wait", at = CALL, within = EVERYWHERE)
    public static void await(Object monitor, long millis, int nanos) throws InterruptedException {
        long timeout = nanos(millis, nanos);
        ProgramThread thread = ProgramThread.require();
        thread.process().monitors().await(thread, monitor, timeout == 0 ? ProgramThread.FOREVER : timeout);
    }

    @Hook(value = "java.lang.Object#notify", at = CALL, within = EVERYWHERE, anyThread = true, when = "isOfAProgram")
    public static void notifyOne(Object monitor) {
        notifyWaiters(monitor, false);
    }

    @Hook(value = "java.lang.Object#notifyAll", at = CALL, within = EVERYWHERE, anyThread = true, when = "isOfAProgram")
    public static void notifyEvery(Object monitor) {
        notifyWaiters(monitor, true);
    }

    @Hook(value = "java.lang.Thread#holdsLock", at = CALL, within = EVERYWHERE, anyThread = true, when = "isOfAProgram")
    public static boolean holdsLock(Object monitor) {
        ProgramThread thread = ProgramThread.calling();
        return thread.process().monitors().holds(thread, monitor);
    }

    /** Even with the hooks off, a program's own monitors are not real. */
    public static boolean isOfAProgram() {
        return ProgramThread.of(Thread.currentThread()) != null;
    }

    private static void notifyWaiters(Object monitor, boolean all) {
        ProgramThread thread = ProgramThread.calling();
        thread.process().monitors().notify(thread, monitor, all);
        if (Thread.holdsLock(monitor)) {
            // A real thread may wait on a monitor of the JDK's.
            monitor.notifyAll();
        }
    }

    @Hook(value = "java.lang.Thread#sleep", at = CALL, within = EVERYWHERE)
    public static void sleep(long millis) throws InterruptedException {
        sleep(millis, 0);
    }

    @Hook(value = "java.lang.Thread#sleep", at = CALL, within = EVERYWHERE)
    public static void sleep(long millis, int nanos) throws InterruptedException {
        ProgramThread.require().parking().sleep(nanos(millis, nanos));
    }

    @Hook(value = "java.lang.Thread#sleep", at = CALL, within = EVERYWHERE, since = 19)
    public static void sleep(Duration duration) throws InterruptedException {
        if (!duration.isNegative()) {
            ProgramThread.require().parking().sleep(TimeUnit.NANOSECONDS.convert(duration));
        }
    }

    /** Elsewhere the JDK yields only to wait out a step of its own, which no simulated thread is ever stopped in. */
    @Hook(value = "java.lang.Thread#yield", at = CALL, within = "java.util.concurrent.FutureTask")
    public static void giveWay() {
        ProgramThread.require().preemption().giveWay();
    }

    @Hook(value = "java.lang.Thread#onSpinWait", at = CALL)
    public static void onSpinWait() {
        ProgramThread.require().preemption().point();
    }

    @Hook(value = "jdk.internal.misc.Unsafe#park", at = CALL, within = EVERYWHERE)
    public static void park(Object unsafe, boolean absolute, long time) {
        ProgramThread thread = ProgramThread.require();
        long relative = time == 0 ? ProgramThread.FOREVER : time;
        thread.parking()
                .park(absolute ? TimeUnit.MILLISECONDS.toNanos(time - ClockHooks.currentTimeMillis()) : relative);
    }

    @Hook(
            value = "jdk.internal.misc.Unsafe#unpark",
            at = CALL,
            within = EVERYWHERE,
            anyThread = true,
            when = "takesUnpark")
    public static void unpark(Object unsafe, Object thread) {
        ProgramThread target = ProgramThread.of((Thread) thread);
        if (target != null) {
            target.parking().unpark();
        } else if (isIdleRealWorker((Thread) thread)) {
            throw ProgramThread.require().escape("a queue of the real thread \"" + ((Thread) thread).getName() + "\"");
        }
    }

    public static boolean takesUnpark(Object unsafe, @Nullable Object thread) {
        ProgramThread target = ProgramThread.of((Thread) thread);
        return target != null ? target.parking().takesUnpark() : thread != null && isIdleRealWorker((Thread) thread);
    }

    /** A real thread that waits for a lock may be woken: some of the JDK's locks are the whole JVM's. */
    private static boolean isIdleRealWorker(Thread thread) {
        Object blocker = ProgramThread.current() == null ? null : LockSupport.getBlocker(thread);
        return blocker instanceof Condition
                || blocker instanceof ForkJoinPool
                || (blocker != null
                        && BlockingQueue.class.isAssignableFrom(
                                blocker.getClass().getNestHost()));
    }

    private static long nanos(long millis, int nanos) {
        if (millis < 0) {
            throw new IllegalArgumentException("timeout value is negative");
        }
        if (nanos < 0 || nanos > 999_999) {
            throw new IllegalArgumentException("nanosecond timeout value out of range");
        }
        long whole = TimeUnit.MILLISECONDS.toNanos(millis);
        return whole + Math.min(nanos, Long.MAX_VALUE - whole);
    }
}
