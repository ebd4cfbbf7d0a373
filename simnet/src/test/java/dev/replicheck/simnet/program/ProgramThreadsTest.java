package dev.replicheck.simnet.program;

import static dev.replicheck.simnet.program.Runs.*;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.replicheck.simnet.Program;
import dev.replicheck.simnet.internal.agent.HookTargets;
import dev.replicheck.simnet.internal.choice.Overrides;
import dev.replicheck.simnet.internal.program.Installation;
import java.io.BufferedInputStream;
import java.io.InputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.time.Duration;
import java.util.Map;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;

// The mistakes are what is tested.
@SuppressWarnings({
    "WaitNotInLoop",
    "NonAtomicVolatileUpdate",
    "LockNotBeforeTry",
    "UnnecessaryAsync",
    "ThreadPriorityCheck"
})
class ProgramThreadsTest {
    static int plain;
    static volatile int shared;

    @Test
    void everyHookHasItsTargetInThisJdk() {
        linesOf(() -> {});
        assertThat(HookTargets.missingIn(Installation.agent().hooks())).isEmpty();
    }

    @Test
    void everyKindOfWaitTakesVirtualTime() {
        assertThat(linesOf(() -> {
                    Thread.sleep(1_000);
                    Object monitor = new Object();
                    synchronized (monitor) {
                        monitor.wait(1_000);
                    }
                    LockSupport.parkUntil(System.currentTimeMillis() + 1_000);
                    print(new SynchronousQueue<>().poll(1, SECONDS));
                    start("sleeper", () -> SECONDS.sleep(5)).join(1_000);
                    print(millis());
                }))
                .containsExactly("null", "5000");
    }

    @Test
    void racesAreFoundAndCalmRunsHaveNone() {
        Program.Main[] racy = {
            () -> {
                twice(() -> plain++);
                print(plain);
            },
            () -> {
                twice(() -> shared = shared + 1);
                print(shared);
            },
            () -> {
                AtomicInteger count = new AtomicInteger();
                twice(() -> count.set(count.get() + 1));
                print(count);
            },
            () -> {
                Map<String, Integer> counts = new ConcurrentHashMap<>();
                twice(() -> counts.put("n", counts.getOrDefault("n", 0) + 1));
                print(counts.get("n"));
            }
        };
        for (Program.Main main : racy) {
            assertThat(outputsOf(30, main)).containsExactly("1", "2");
            assertThat(outputOf(7, Overrides.CALM, main)).isEqualTo("2");
        }
    }

    static synchronized void addSlowly() throws InterruptedException {
        int before = plain;
        Thread.sleep(1);
        plain = before + 1;
    }

    @Test
    void monitorsAndLocksExclude() {
        assertThat(outputsOf(20, () -> {
                    ReentrantLock lock = new ReentrantLock();
                    twice(() -> {
                        addSlowly();
                        lock.lock();
                        shared = shared + 1;
                        lock.unlock();
                    });
                    print(plain + " " + shared);
                }))
                .containsExactly("2 2");
    }

    @Test
    void othersSeeAThreadsStateAndCanInterruptIt() {
        assertThat(linesOf(() -> {
                    Object monitor = new Object();
                    Thread waiter = start("waiter", () -> {
                        synchronized (monitor) {
                            try {
                                monitor.wait();
                            } catch (InterruptedException e) {
                                print("holds " + Thread.holdsLock(monitor) + ", flag " + Thread.interrupted());
                            }
                        }
                    });
                    print(waiter.isAlive() + " " + waiter.getState() + " " + waiter.getId());
                    Thread.sleep(1);
                    print(waiter.getState());
                    synchronized (monitor) {
                        waiter.interrupt();
                        print(waiter.isInterrupted());
                        Thread.sleep(1);
                        print(waiter.getState() + " " + Thread.activeCount());
                    }
                    waiter.join();
                    print(waiter.isAlive() + " " + waiter.getState());
                }))
                .containsExactly(
                        "true RUNNABLE 2",
                        "WAITING",
                        "true",
                        "BLOCKED 2",
                        "holds true, flag false",
                        "false TERMINATED");
    }

    @Test
    void theJdksPoolsBelongToTheProcess() {
        assertThat(outputsOf(3, () -> {
                    print(new Thread(() -> {}).getName());
                    Callable<String> name = () -> Thread.currentThread().getName();
                    ScheduledExecutorService pool = Executors.newScheduledThreadPool(1);
                    print(pool.schedule(name, 1, SECONDS).get());
                    pool.shutdown();
                    print(CompletableFuture.supplyAsync(Runs::millis, CompletableFuture.delayedExecutor(1, SECONDS))
                            .get());
                    print(new CompletableFuture<>()
                            .completeOnTimeout("late", 1, SECONDS)
                            .join());
                    print(IntStream.range(0, 1000).parallel().sum());
                    CompletableFuture<String> ran = new CompletableFuture<>();
                    new ForkJoinPool(1)
                            .execute(() -> ran.complete(Thread.currentThread().getName()));
                    print(ran.get());
                    Timer timer = new Timer();
                    timer.schedule(
                            new TimerTask() {
                                @Override
                                public void run() {
                                    print(Thread.currentThread().getName() + " " + millis());
                                    timer.cancel();
                                }
                            },
                            1_000);
                }))
                .containsExactly(
                        "Thread-0\npool-1-thread-1\n2000\nlate\n499500\nForkJoinPool-1-worker-1\nTimer-0 4000");
    }

    @Test
    @EnabledForJreRange(minVersion = 21)
    void virtualThreadsAreSimulated() {
        assertThat(outputsOf(3, () -> {
                    ExecutorService threads = (ExecutorService) Executors.class
                            .getMethod("newVirtualThreadPerTaskExecutor")
                            .invoke(null);
                    for (int i = 0; i < 50; i++) {
                        threads.submit(() -> {
                            addSlowly();
                            return null;
                        });
                    }
                    print(threads.submit(
                                    () -> Thread.class.getMethod("isVirtual").invoke(Thread.currentThread()))
                            .get());
                    ((AutoCloseable) threads).close();
                    print(plain + " " + millis());
                }))
                .containsExactly("true\n50 50");
    }

    @Test
    void aThreadMayBlockInsideTheJdksMonitors() {
        assertThat(outputsOf(5, () -> {
                    PipedOutputStream out = new PipedOutputStream();
                    InputStream in = new BufferedInputStream(new PipedInputStream(out));
                    AtomicInteger sum = new AtomicInteger();
                    start("writer", () -> {
                        Thread.sleep(10);
                        out.write(new byte[] {1, 2});
                        out.close();
                    });
                    twice(() -> sum.addAndGet(in.read()));
                    Map<String, Integer> cache = new ConcurrentHashMap<>();
                    twice(() -> cache.computeIfAbsent("key", key -> {
                        LockSupport.parkNanos(1_000_000);
                        return ++plain;
                    }));
                    print(sum + " " + plain);
                }))
                .containsExactly("3 1");
    }

    static final class SlowToInitialise {
        static final long VALUE;

        static {
            LockSupport.parkNanos(1_000_000_000);
            VALUE = millis();
        }
    }

    @Test
    void aSecondThreadWaitsForAClassToBeInitialised() {
        assertThat(outputsOf(2, () -> twice(() -> print(SlowToInitialise.VALUE))))
                .containsExactly("1000\n1000");
    }

    @Test
    void aDeadlockShowsWhoWaitsForWhom() {
        assertThatThrownBy(() -> linesOf(() -> {
                    ReentrantLock lock = new ReentrantLock();
                    start("teller", () -> {
                        lock.lock();
                        Thread.sleep(1);
                        addSlowly();
                    });
                    synchronized (ProgramThreadsTest.class) {
                        Thread.sleep(1);
                        lock.lock();
                    }
                }))
                .hasMessageStartingWith("Deadlock in the lambda on a:")
                .hasMessageContaining(
                        "\"main\" waits for a java.util.concurrent.locks.ReentrantLock, held by \"teller\"")
                .hasMessageContaining("\"teller\" waits for the monitor of the class "
                        + getClass().getName() + ", held by \"main\"")
                .hasMessageContaining("ProgramThreadsTest.addSlowly(");
    }

    @Test
    void aWaitThatNobodyEndsIsNamedWhenTheLimitPasses() {
        assertThatThrownBy(() -> linesOf(() -> new CountDownLatch(1).await()))
                .hasMessageContaining("Deadlock")
                .hasMessageContaining("\"main\" waits for a java.util.concurrent.CountDownLatch");
    }

    @Test
    void anIdleExecutorIsNoDeadlock() {
        assertThatThrownBy(() -> linesOf(() -> Executors.newFixedThreadPool(1).execute(() -> {})))
                .hasMessageContaining("An executor that was not shut down");
    }

    static final class Talkative extends Exception {
        @Override
        public String getMessage() {
            LockSupport.parkNanos(1_000);
            return "slow";
        }
    }

    @Test
    void aThreadMayBlockWhileItPrintsAStackTrace() {
        assertThat(linesOf(() -> twice(() -> new Talkative().printStackTrace())))
                .filteredOn(line -> line.endsWith("slow"))
                .hasSize(2);
    }

    @Test
    void workForARealThreadFailsTheRun() throws Exception {
        ExecutorService real = Executors.newSingleThreadExecutor();
        Thread worker = real.submit(Thread::currentThread).get();
        while (LockSupport.getBlocker(worker) == null || worker.getState() != Thread.State.WAITING) {
            Thread.yield();
        }
        assertThatThrownBy(() -> linesOf(() -> real.execute(() -> {})))
                .hasMessageContaining("a queue of the real thread");
        real.shutdownNow();
    }

    @Test
    void pollingLetsTimePass() {
        assertThat(linesOf(() -> {
                    start("setter", () -> {
                        Thread.sleep(3);
                        shared = 1;
                    });
                    while (shared == 0) {
                        Thread.onSpinWait();
                    }
                    while (millis() < 6) {
                        plain++;
                    }
                    print(millis());
                }))
                .containsExactly("6");
    }

    @Test
    @Tag("slow")
    void pollingForEverFails() {
        assertThatThrownBy(() -> linesOf(() -> {
                    AtomicBoolean never = new AtomicBoolean();
                    while (!never.get()) {
                        Thread.yield();
                    }
                }))
                .hasMessageContaining("\"main\" of the lambda on a spins")
                .hasMessageContaining("ProgramThreadsTest.java");
    }

    @Test
    void theTestCanWakeAProgramButARealThreadCannot() {
        CountDownLatch go = new CountDownLatch(1);
        int code = inWorld(world -> {
            Program program = world.host("a").launch(() -> go.await());
            world.runUntil(5);
            go.countDown();
            return program.awaitExit(Duration.ZERO);
        });
        assertThat(code).isZero();

        CountDownLatch other = new CountDownLatch(1);
        assertThatThrownBy(() -> inWorld(world -> {
                    Program program = world.host("a").launch(() -> other.await());
                    world.runUntil(5);
                    CompletableFuture.runAsync(other::countDown).join();
                    return program.awaitExit(LIMIT);
                }))
                .hasMessageContaining("was woken by the real thread");
    }
}
