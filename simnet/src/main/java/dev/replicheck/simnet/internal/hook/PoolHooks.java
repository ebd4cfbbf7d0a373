package dev.replicheck.simnet.internal.hook;

import static dev.replicheck.simnet.internal.agent.Hook.At.AFTER;
import static dev.replicheck.simnet.internal.agent.Hook.At.READ;
import static dev.replicheck.simnet.internal.agent.Hook.At.STATIC;

import dev.replicheck.simnet.internal.OutsideSimulation;
import dev.replicheck.simnet.internal.agent.Hook;
import dev.replicheck.simnet.internal.agent.JdkAccess;
import dev.replicheck.simnet.internal.program.SimProcess;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;

/** The JDK's shared pools of threads, and the numbers in threads' names, belong to a process. */
@OutsideSimulation("the pools that it makes are a program's")
public final class PoolHooks {
    static final int COMMON_PARALLELISM = 2;

    private static final String CONCURRENT = "java.util.concurrent.";
    private static final String POOL = CONCURRENT + "ForkJoinPool";
    private static final String FUTURE = CONCURRENT + "CompletableFuture";

    private PoolHooks() {}

    @Hook(value = POOL + "#common", at = READ, within = CONCURRENT)
    @Hook(value = FUTURE + "#ASYNC_POOL", at = READ)
    @Hook(value = CONCURRENT + "SubmissionPublisher#ASYNC_POOL", at = READ, until = 24)
    public static Object commonPool(Object real) {
        return SimProcess.local(
                "common pool", () -> JdkAccess.call(JdkAccess.constructor(ForkJoinPool.class, byte.class), (byte) 0));
    }

    @Hook(value = FUTURE + "#USE_COMMON_POOL", at = READ, within = CONCURRENT, until = 24)
    public static boolean usesCommonPool(boolean real) {
        return true;
    }

    @Hook(value = POOL + "#COMMON_PARALLELISM", at = READ, within = CONCURRENT, until = 18)
    public static int commonParallelism(int real) {
        return COMMON_PARALLELISM;
    }

    @Hook(value = "java.util.stream.AbstractTask#LEAF_TARGET", at = READ, within = "java.util.stream.")
    public static int leafTarget(int real) {
        return 4 * COMMON_PARALLELISM;
    }

    @Hook(value = FUTURE + "$Delayer#delayer", at = STATIC, within = FUTURE, until = 24)
    public static Object delayer(Object real) {
        ScheduledThreadPoolExecutor delayer =
                new ScheduledThreadPoolExecutor(1, ((ThreadPoolExecutor) real).getThreadFactory());
        delayer.setRemoveOnCancelPolicy(true);
        return delayer;
    }

    @Hook(value = CONCURRENT + "Executors$DefaultThreadFactory#poolNumber", at = STATIC)
    public static Object poolNumber(Object real) {
        return new AtomicInteger(1);
    }

    @Hook(value = POOL + "#<init>", at = AFTER)
    public static void numberPool(
            ForkJoinPool pool,
            int parallelism,
            Object factory,
            Object handler,
            boolean asyncMode,
            int corePoolSize,
            int maximumPoolSize,
            int minimumRunnable,
            Object saturate,
            long keepAliveTime,
            Object unit) {
        String name = "ForkJoinPool-"
                + SimProcess.local("fork-join pools", AtomicInteger::new).incrementAndGet();
        JdkAccess.call(JdkAccess.setter(ForkJoinPool.class, "workerNamePrefix", String.class), pool, name + "-worker-");
        if (JdkAccess.JDK >= 25) {
            JdkAccess.call(JdkAccess.setter(ForkJoinPool.class, "poolName", String.class), pool, name);
        }
    }

    /** In place of one of the JDK's pools for asynchronous channels. */
    public static ExecutorService newDaemonPool() {
        return Executors.newCachedThreadPool(task -> {
            Thread thread = new Thread(task);
            thread.setDaemon(true);
            return thread;
        });
    }
}
