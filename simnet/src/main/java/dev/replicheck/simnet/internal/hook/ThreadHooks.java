package dev.replicheck.simnet.internal.hook;

import static dev.replicheck.simnet.internal.agent.Hook.At.AFTER;
import static dev.replicheck.simnet.internal.agent.Hook.At.BEFORE;
import static dev.replicheck.simnet.internal.agent.Hook.At.CALL;
import static dev.replicheck.simnet.internal.agent.Hook.At.STATIC;
import static dev.replicheck.simnet.internal.agent.Hook.EVERYWHERE;

import dev.replicheck.simnet.internal.OutsideSimulation;
import dev.replicheck.simnet.internal.agent.Hook;
import dev.replicheck.simnet.internal.agent.JdkAccess;
import dev.replicheck.simnet.internal.program.ProgramThread;
import dev.replicheck.simnet.internal.program.SimProcess;
import java.lang.invoke.MethodHandle;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A thread's life, and what others can learn of it. */
@OutsideSimulation("the threads that it makes are a program's")
public final class ThreadHooks {

    private ThreadHooks() {}

    @Hook(value = "java.lang.Thread#start0", at = CALL, within = "java.lang.Thread")
    public static void start(Thread thread) {
        ProgramThread.require().process().start(thread);
    }

    @Hook(value = "java.lang.Thread#exit", at = AFTER, anyThread = true, when = "isOfAProgram")
    public static void exit(Thread thread) {
        ProgramThread.calling().exit();
    }

    /** The JDK's stand-in for virtual threads on platforms without continuations has a real thread under it. */
    @Hook(value = "java.lang.ThreadBuilders#newVirtualThread", since = 21)
    public static Thread newVirtualThread(
            @Nullable Executor scheduler, String name, int characteristics, Runnable task) {
        Class<?> bound = JdkAccess.type("java.lang.ThreadBuilders$BoundVirtualThread");
        MethodHandle constructor = SimProcess.local(
                "virtual threads", () -> JdkAccess.constructor(bound, String.class, int.class, Runnable.class));
        return (Thread) JdkAccess.call(constructor, name, characteristics, task);
    }

    @Hook(value = "java.lang.Thread#isAlive", at = CALL, within = EVERYWHERE, anyThread = true, when = "isOfAProgram")
    public static boolean isAlive(Thread thread) {
        return true;
    }

    @Hook(value = "java.lang.Thread#getState", anyThread = true, when = "isOfAProgram", until = 18)
    @Hook(value = "java.lang.Thread#threadState", anyThread = true, when = "isOfAProgram", since = 19)
    public static Thread.State getState(Thread thread) {
        ProgramThread simulated = ProgramThread.of(thread);
        return simulated == null ? Thread.State.TERMINATED : simulated.visibleState();
    }

    public static boolean isOfAProgram(Thread thread) {
        return ProgramThread.of(thread) != null;
    }

    @Hook(value = "java.lang.Thread#interrupt", anyThread = true, when = "isSuspended")
    public static void interrupt(Thread thread) {
        ProgramThread simulated = ProgramThread.of(thread);
        if (simulated != null) {
            simulated.interrupt();
        }
    }

    @Hook(value = "java.lang.Thread#isInterrupted", anyThread = true, when = "isSuspended")
    public static boolean isInterrupted(Thread thread) {
        ProgramThread simulated = ProgramThread.of(thread);
        return simulated != null && simulated.isInterrupted();
    }

    public static boolean isSuspended(Thread thread) {
        ProgramThread simulated = ProgramThread.of(thread);
        return simulated != null && simulated.isSuspended();
    }

    /** The JDK's locks go on using the real id, which no other thread of the JVM has. */
    @Hook(
            value = "java.lang.Thread#getId",
            at = CALL,
            within = {"java.util.concurrent.ThreadLocalRandom", "java.util.logging."})
    @Hook(
            value = "java.lang.Thread#threadId",
            at = CALL,
            within = {"java.util.concurrent.ThreadLocalRandom", "java.util.logging.", "java.lang.Thread"},
            since = 19)
    public static long idOf(Thread thread) {
        return SimProcess.current().idOf(thread);
    }

    @Hook(value = "java.lang.Thread#nextThreadNum", until = 18)
    @Hook(value = "java.lang.Thread$ThreadNumbering#next", since = 19)
    public static int nextThreadNumber() {
        return SimProcess.local("threads", AtomicInteger::new).getAndIncrement();
    }

    @Hook("java.lang.Thread#getAllStackTraces")
    public static Map<Thread, StackTraceElement[]> getAllStackTraces() {
        Map<Thread, StackTraceElement[]> stacks = new LinkedHashMap<>();
        SimProcess.current().liveThreads().forEach(thread -> stacks.put(thread, thread.getStackTrace()));
        return stacks;
    }

    @Hook("java.lang.ThreadGroup#activeCount")
    public static int activeCount(ThreadGroup group) {
        return threadsIn(group, true).size();
    }

    @Hook("java.lang.ThreadGroup#enumerate")
    public static int enumerate(ThreadGroup group, Thread[] into) {
        return enumerate(group, into, true);
    }

    @Hook("java.lang.ThreadGroup#enumerate")
    public static int enumerate(ThreadGroup group, Thread[] into, boolean recurse) {
        Object[] threads = threadsIn(group, recurse).toArray();
        int count = Math.min(threads.length, into.length);
        System.arraycopy(threads, 0, into, 0, count);
        return count;
    }

    /** Processes share their main group. */
    @Hook("java.lang.ThreadGroup#interrupt")
    public static void interruptAll(ThreadGroup group) {
        threadsIn(group, true).forEach(Thread::interrupt);
    }

    /** JDK 17 keeps a group until it is destroyed. */
    @Hook(value = "java.lang.ThreadGroup#add", at = BEFORE, until = 18)
    public static void addGroup(ThreadGroup parent, ThreadGroup child) {
        MemoryHooks.atTheEnd(() -> JdkAccess.call(
                JdkAccess.method(ThreadGroup.class, "remove", void.class, ThreadGroup.class), parent, child));
    }

    private static List<Thread> threadsIn(ThreadGroup group, boolean recurse) {
        return SimProcess.current().liveThreads().stream()
                .filter(thread -> recurse ? group.parentOf(thread.getThreadGroup()) : group == thread.getThreadGroup())
                .toList();
    }

    @Hook(value = "java.lang.Thread#dispatchUncaughtException", when = "hasEnded")
    public static void endQuietly() {}

    public static boolean hasEnded() {
        return SimProcess.current().hasEnded();
    }

    @Hook(value = "java.lang.ThreadGroup#uncaughtException", at = AFTER, when = "isUnhandled")
    public static void uncaught(ThreadGroup group, Thread thread, Throwable thrown) {
        ProgramThread.require().process().uncaught(thread, thrown);
    }

    public static boolean isUnhandled(ThreadGroup group) {
        return group.getParent() == null && Thread.getDefaultUncaughtExceptionHandler() == null;
    }

    @Hook(value = "java.lang.Thread#defaultUncaughtExceptionHandler", at = STATIC)
    public static @Nullable Object noDefaultHandler(@Nullable Object real) {
        return null;
    }
}
