package dev.replicheck.simnet.program;

import static dev.replicheck.simnet.program.Runs.linesOf;
import static dev.replicheck.simnet.program.Runs.print;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What real libraries do, and applications seldom. */
class LibraryHabitsTest {
    static class Constants {
        static final List<String> THROWN = top(new Throwable().getStackTrace(), 0);
        static final List<String> CURRENT = top(Thread.currentThread().getStackTrace(), 1);
        static final String WALKED = StackWalker.getInstance()
                .walk(it -> it.findFirst())
                .orElseThrow()
                .getMethodName();

        static List<String> top(StackTraceElement[] stack, int skipped) {
            return List.of(stack[skipped].getMethodName(), stack[skipped + 1].getMethodName());
        }
    }

    private static void useConstants() {
        print(Constants.THROWN + " " + Constants.CURRENT + " " + Constants.WALKED);
    }

    /** Netty refuses to make its constants anywhere else. */
    @Test
    void anInitialiserFindsItselfAndItsCallerOnTheStack() {
        assertThat(linesOf(LibraryHabitsTest::useConstants))
                .containsExactly("[<clinit>, useConstants] [<clinit>, useConstants] <clinit>");
    }

    static class Bean {
        static int made;

        void size() {}

        void zone() {}

        void age() {}

        void name() {}
    }

    /** Jackson writes properties in this order. */
    @Test
    void reflectionListsTheAuthorsMethodsInOneOrder() {
        assertThat(linesOf(() -> Arrays.stream(Bean.class.getDeclaredMethods())
                        .map(Method::getName)
                        .filter(name -> !name.startsWith("$jacoco"))
                        .forEach(Runs::print)))
                .containsExactly("age", "name", "size", "zone");
    }

    /** Hazelcast logs these. */
    @Test
    void managementBeansShowAnIdleMachineAndTheProcesssOwnThreads() {
        assertThat(linesOf(() -> {
                    OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
                    print(system.getFreeMemorySize() + " " + system.getProcessCpuTime() + " " + system.getCpuLoad());
                    print(ManagementFactory.getMemoryMXBean()
                                    .getHeapMemoryUsage()
                                    .getUsed()
                            >> 20);
                    print(ManagementFactory.getThreadMXBean().getThreadCount());
                }))
                .containsExactly("2147483648 0 0.0", "256", "1");
    }

    /** Pekko's dispatcher ends so. The busy worker's clean-up interrupts the idle one until that shows. */
    @Test
    @Timeout(60)
    void aProcessCanEndWhileItsPoolIsShuttingDown() {
        assertThat(linesOf(() -> {
                    ForkJoinPool pool = new ForkJoinPool(2);
                    pool.execute(() -> LockSupport.parkNanos(Long.MAX_VALUE));
                    Thread.sleep(1);
                    CountDownLatch ran = new CountDownLatch(1);
                    pool.execute(ran::countDown);
                    ran.await();
                    Thread.sleep(1);
                    pool.shutdown();
                    print(pool.getPoolSize());
                    System.exit(0);
                }))
                .containsExactly("2");
    }
}
