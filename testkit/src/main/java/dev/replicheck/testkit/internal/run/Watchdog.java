package dev.replicheck.testkit.internal.run;

import dev.replicheck.simnet.Host;
import dev.replicheck.simnet.internal.OutsideSimulation;
import dev.replicheck.simnet.internal.World;
import dev.replicheck.simnet.internal.program.ThreadDump;
import dev.replicheck.testkit.internal.plan.Times;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Watches the thread that made it, until it is closed, and ends a run that is stuck or interrupted.
 *
 * <p>One background thread looks at every watched run ten times a second, so a run pays nothing for each event. A run
 * is stuck once no event has fired and no virtual time has passed for the limit. Only time in which its thread computed
 * or waited counts. So a busy machine, a cold JVM, a long collection or a suspended process raises no alarm.
 *
 * <p>Then it escalates, a second apart. It latches the failure and interrupts the thread, which ends a blocking call.
 * It stops the thread, which ends a spin, but only up to JDK 19. Then it gives the thread up as lost. If that is the
 * thread that the build waits for, it ends the JVM last of all, since the build would otherwise never end.
 */
@OutsideSimulation("being stuck is a matter of wall time")
public final class Watchdog implements AutoCloseable {
    /** A run, as the watchdog's thread sees it. */
    public interface Watched {
        /** Null until the run has begun. */
        @Nullable
        World world();

        void stop(RunStopped reason);

        /** Its thread will not come back. */
        void lost();
    }

    private enum State {
        WATCHING,
        INTERRUPTED,
        KILLED,
        LOST,
        CLOSED
    }

    private static final long TICK = 100 * Times.MILLISECOND;
    private static final long GRACE = Times.SECOND;
    private static final int MOST_FRAMES = 12;
    private static final String EXPENDABLE_THREAD = "replicheck-.*|junit-.*timeout-thread.*";
    private static final Set<Watchdog> OPEN = ConcurrentHashMap.newKeySet();

    static {
        Thread patrol = new Thread(null, Watchdog::patrol, "replicheck-watchdog", 0, false);
        patrol.setDaemon(true);
        patrol.start();
    }

    private final Thread thread = Thread.currentThread();
    private final Watched run;
    private final long limit;
    private final boolean isSetUp;
    private volatile boolean isBetweenRuns;
    private State state = State.WATCHING;
    private long lastProgress = -1;
    private long lastCpu = -1;
    private long loadedClasses;
    private long stalled;

    /** Set-up code may take its time until the run has begun, and after that may still wait outside the simulation. */
    public Watchdog(Watched run, long limit, boolean isSetUp) {
        this.run = run;
        this.limit = limit;
        this.isSetUp = isSetUp;
        OPEN.add(this);
    }

    /**
     * Watches code of the user's that is called between runs. The search waits for it, whatever thread it is on.
     *
     * @throws RunStopped if it was stuck or interrupted
     */
    public static <T> T guard(long limit, Supplier<T> code) {
        BetweenRuns call = new BetweenRuns();
        T result;
        try (Watchdog watchdog = new Watchdog(call, limit, false)) {
            watchdog.isBetweenRuns = true;
            result = code.get();
        } catch (RuntimeException | Error thrown) {
            call.throwIfStopped();
            throw thrown;
        }
        call.throwIfStopped();
        return result;
    }

    private static final class BetweenRuns implements Watched {
        private volatile @Nullable RunStopped reason;

        @Override
        public @Nullable World world() {
            return null;
        }

        @Override
        public void stop(RunStopped why) {
            reason = why;
        }

        @Override
        public void lost() {
            System.err.println("[replicheck] A failure was being shrunk, and its plan is saved. " + reason);
        }

        void throwIfStopped() {
            if (reason != null) {
                throw reason;
            }
        }
    }

    /** Ends the run as an interrupt of its thread does. */
    public synchronized void interrupt() {
        if (state == State.WATCHING) {
            raise("interrupted", "The run was interrupted", "");
        }
    }

    @Override
    public synchronized void close() {
        OPEN.remove(this);
        if (Thread.interrupted() && state == State.WATCHING) {
            run.stop(new RunStopped("interrupted", "The run was interrupted.", null));
        }
        state = State.CLOSED;
    }

    @SuppressWarnings("InfiniteLoopStatement") // a daemon
    private static void patrol() {
        while (true) {
            LockSupport.parkNanos(TICK);
            for (Watchdog watchdog : OPEN) {
                try {
                    watchdog.look().run();
                } catch (RuntimeException | Error e) {
                    // Most likely the heap is full. The other runs still need watching.
                    Thread.currentThread().getUncaughtExceptionHandler().uncaughtException(Thread.currentThread(), e);
                }
            }
        }
    }

    /** Returns what is left to do outside the lock. */
    private synchronized Runnable look() {
        if (thread.isInterrupted()) {
            interrupt();
        }
        if (state == State.CLOSED || (state == State.WATCHING && isMoving())) {
            return () -> {};
        }
        stalled += timeSpent();
        if (stalled < (state == State.WATCHING ? limit : GRACE) || isDebugged()) {
            return () -> {};
        }
        switch (state) {
            case WATCHING ->
                raise(
                        "stuck",
                        "The run is stuck: for " + Times.exact(limit) + " of wall time it has not got any further",
                        (running() == thread
                                        ? "\nA simulation has one thread, so code that spins or blocks waits for ever: use a timer or a callback."
                                        : "\nThat thread spins without synchronising, or blocks in a call that is not simulated.")
                                + "\nIf the code is only slow, raise replicheck.stuckAfter.");
            case INTERRUPTED -> kill();
            case KILLED -> {
                state = State.LOST;
                stalled = 0;
                return run::lost;
            }
            default -> {
                OPEN.remove(this);
                boolean holdsUpTheBuild = isBetweenRuns || !thread.getName().matches(EXPENDABLE_THREAD);
                return holdsUpTheBuild ? Watchdog::exit : () -> {};
            }
        }
        return () -> {};
    }

    @SuppressWarnings("SystemExitOutsideMain") // the alternative is a build that hangs
    private static void exit() {
        System.err.println("[replicheck] The build waits for that thread and would never end, so the JVM exits.");
        // A build tool passes output on in the background.
        LockSupport.parkNanos(GRACE);
        System.exit(1);
    }

    private boolean isMoving() {
        World world = run.world();
        long progress = world == null ? 0 : world.scheduler().eventCount() + world.now();
        boolean moving = progress != lastProgress || (isSetUp && world == null);
        if (moving) {
            lastProgress = progress;
            lastCpu = -1;
            stalled = 0;
        }
        return moving;
    }

    /** How much of the last tick the thread spent by its own choice, and not in waiting for a core or for classes. */
    private long timeSpent() {
        if (stalled < Math.min(GRACE, limit / 4)) {
            // Most stalls are over before it would pay to load the management classes.
            return TICK;
        }
        Thread running = running();
        long classesBefore = loadedClasses;
        loadedClasses = ManagementFactory.getClassLoadingMXBean().getTotalLoadedClassCount();
        long before = lastCpu;
        lastCpu = ManagementFactory.getThreadMXBean().getThreadCpuTime(running.getId());
        if (loadedClasses != classesBefore) {
            return 0;
        }
        StackTraceElement[] stack = running.getStackTrace();
        boolean computing =
                running.getState() == Thread.State.RUNNABLE && stack.length > 0 && !stack[0].isNativeMethod();
        return (computing || mayWait()) && before >= 0 ? lastCpu - before : TICK;
    }

    /** A program's thread while it has the baton, and otherwise the one that is watched. */
    private Thread running() {
        World world = run.world();
        return world == null || !world.hasPrograms() || !world.scheduler().inEvent()
                ? thread
                : world.scheduler().thread();
    }

    private boolean mayWait() {
        World world = run.world();
        return isSetUp
                && state == State.WATCHING
                && world != null
                && !world.scheduler().inEvent()
                && world.currentHost() == null;
    }

    private void raise(String identity, String what, String advice) {
        World world = run.world();
        Host host = world == null ? null : world.currentHost();
        Thread running = running();
        StackTraceElement[] stack = running == thread ? thread.getStackTrace() : ThreadDump.stackOf(running);
        String inThread = running == thread ? "" : " in the thread \"" + running.getName() + "\"";
        String frames = Arrays.stream(stack)
                .takeWhile(frame -> !frame.getClassName().matches("org\\.junit\\..*|.*\\.internal\\.reflect\\..*"))
                .limit(MOST_FRAMES)
                .map(frame -> "\n    at " + frame)
                .collect(Collectors.joining());
        RunStopped reason = new RunStopped(
                identity,
                what + ". It was " + (host == null ? "in the test's own code" : "on " + host.name() + inThread)
                        + ", at " + Times.instant(world == null ? 0 : world.now()) + " of virtual time:" + frames
                        + advice,
                null);
        reason.setStackTrace(stack);
        run.stop(reason);
        thread.interrupt();
        state = State.INTERRUPTED;
        stalled = 0;
    }

    private void kill() {
        state = State.KILLED;
        try {
            Thread.class.getMethod("stop").invoke(thread);
            stalled = 0;
        } catch (ReflectiveOperationException notOnThisJdk) {
            stalled = GRACE;
        }
    }

    /** A thread at a breakpoint looks just like one that is stuck. */
    private static boolean isDebugged() {
        return ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .anyMatch(argument -> argument.matches("-(agentlib:|agentpath:.*|Xrun)jdwp.*"));
    }
}
