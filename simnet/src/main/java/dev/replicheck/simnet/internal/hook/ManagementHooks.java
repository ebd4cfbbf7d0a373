package dev.replicheck.simnet.internal.hook;

import dev.replicheck.simnet.internal.agent.Hook;
import dev.replicheck.simnet.internal.program.SimProcess;
import java.lang.management.MemoryUsage;
import java.util.ArrayList;

/**
 * The management beans show an idle machine that never changes. Libraries shed load, size caches and log by these
 * figures.
 */
public final class ManagementHooks {
    private static final String SYSTEM = "com.sun.management.internal.OperatingSystemImpl";
    private static final String FACTORY = "java.lang.management.ManagementFactory";
    private static final String THREADS = "sun.management.ThreadImpl";
    private static final String CLASSES = "sun.management.ClassLoadingImpl";
    private static final long MEMORY = 4L << 30;

    private ManagementHooks() {}

    @Hook(value = SYSTEM + "#getTotalMemorySize", optional = true)
    public static long totalMemory() {
        return MEMORY;
    }

    @Hook(value = SYSTEM + "#getFreeMemorySize", optional = true)
    @Hook(value = SYSTEM + "#getCommittedVirtualMemorySize", optional = true)
    public static long halfTheMemory() {
        return MEMORY / 2;
    }

    @Hook(value = SYSTEM + "#getMaxFileDescriptorCount", optional = true)
    public static long mostDescriptors() {
        return 65_536;
    }

    @Hook(value = SYSTEM + "#getTotalSwapSpaceSize", optional = true)
    @Hook(value = SYSTEM + "#getFreeSwapSpaceSize", optional = true)
    @Hook(value = SYSTEM + "#getProcessCpuTime", optional = true)
    @Hook(value = SYSTEM + "#getOpenFileDescriptorCount", optional = true)
    @Hook(CLASSES + "#getTotalLoadedClassCount")
    @Hook(CLASSES + "#getUnloadedClassCount")
    @Hook("sun.management.CompilationImpl#getTotalCompilationTime")
    public static long none() {
        return 0;
    }

    @Hook(CLASSES + "#getLoadedClassCount")
    @Hook("sun.management.MemoryImpl#getObjectPendingFinalizationCount")
    public static int noObjects() {
        return 0;
    }

    @Hook(value = SYSTEM + "#getCpuLoad", optional = true)
    @Hook(value = SYSTEM + "#getProcessCpuLoad", optional = true)
    @Hook("sun.management.BaseOperatingSystemImpl#getSystemLoadAverage")
    public static double noLoad() {
        return 0;
    }

    @Hook("sun.management.MemoryImpl#getHeapMemoryUsage")
    @Hook("sun.management.MemoryImpl#getNonHeapMemoryUsage")
    public static Object usage() {
        long total = ProcessHooks.totalMemory();
        return new MemoryUsage(total, total - ProcessHooks.freeMemory(), total, total);
    }

    @Hook(FACTORY + "#getGarbageCollectorMXBeans")
    @Hook(FACTORY + "#getMemoryManagerMXBeans")
    @Hook(FACTORY + "#getMemoryPoolMXBeans")
    public static Object noCollector() {
        return new ArrayList<>();
    }

    @Hook(THREADS + "#getThreadCount")
    @Hook(THREADS + "#getPeakThreadCount")
    public static int threads() {
        return SimProcess.current().liveThreads().size();
    }

    @Hook(THREADS + "#getTotalStartedThreadCount")
    public static long startedThreads() {
        return threads();
    }

    @Hook(THREADS + "#getDaemonThreadCount")
    public static int daemons() {
        return (int) SimProcess.current().liveThreads().stream()
                .filter(Thread::isDaemon)
                .count();
    }
}
