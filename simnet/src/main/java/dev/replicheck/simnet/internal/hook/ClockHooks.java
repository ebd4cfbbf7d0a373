package dev.replicheck.simnet.internal.hook;

import static dev.replicheck.simnet.internal.agent.Hook.At.CALL;
import static dev.replicheck.simnet.internal.agent.Hook.EVERYWHERE;

import dev.replicheck.simnet.internal.agent.Hook;
import dev.replicheck.simnet.internal.program.ProgramThread;
import dev.replicheck.simnet.internal.program.SimProcess;
import java.time.Instant;
import java.util.concurrent.TimeUnit;

/** Every clock is the host's. */
public final class ClockHooks {
    private ClockHooks() {}

    @Hook(value = "java.lang.System#nanoTime", at = CALL, within = EVERYWHERE)
    public static long nanoTime() {
        return reader().machine().nanoTime();
    }

    @Hook(
            value = "java.lang.System#currentTimeMillis",
            at = CALL,
            within = {EVERYWHERE, "sun.util.locale.", "sun.util.calendar.", "java.util.zip."})
    public static long currentTimeMillis() {
        return reader().machine().host().calendar().toEpochMilli();
    }

    /** All of {@code java.time} reads the clock through this. */
    @Hook("java.time.Clock#currentInstant")
    public static Instant currentInstant() {
        return reader().machine().host().calendar();
    }

    @Hook("sun.management.RuntimeImpl#getUptime")
    public static long uptime() {
        SimProcess process = reader();
        return TimeUnit.NANOSECONDS.toMillis(process.machine().nanoTime() - process.startedAt());
    }

    /** Computing takes no virtual time. */
    @Hook("sun.management.ThreadImpl#getCurrentThreadCpuTime")
    @Hook("sun.management.ThreadImpl#getCurrentThreadUserTime")
    public static long cpuTime() {
        return 0;
    }

    @Hook("sun.management.RuntimeImpl#getStartTime")
    public static long startTime() {
        return currentTimeMillis() - uptime();
    }

    private static SimProcess reader() {
        ProgramThread thread = ProgramThread.calling();
        thread.preemption().clockRead();
        return thread.process();
    }
}
