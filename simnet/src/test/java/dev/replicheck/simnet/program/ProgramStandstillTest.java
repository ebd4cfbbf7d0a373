package dev.replicheck.simnet.program;

import static dev.replicheck.simnet.program.Runs.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.replicheck.simnet.Program;
import java.net.InetSocketAddress;
import java.nio.channels.AsynchronousServerSocketChannel;
import java.util.Timer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.junit.jupiter.api.Test;

/** Programs that get no further, in a test that never waits for them, and programs that only look so. */
@SuppressWarnings({
    "WaitNotInLoop",
    "LockNotBeforeTry",
    "LoopConditionChecker",
    "InfiniteLoopStatement",
    "ThreadPriorityCheck"
})
class ProgramStandstillTest {
    static boolean done;

    private static boolean isRunningAfterASecond(Program.Main main) {
        return inWorld(world -> {
            Program program = world.host("a").launch(main);
            world.runUntil(1_000_000_000);
            return program.isRunning();
        });
    }

    @Test
    void aLostNotificationFailsTheRun() {
        assertThatThrownBy(() -> isRunningAfterASecond(() -> {
                    Object ready = new Object();
                    start("late", () -> {
                        synchronized (ready) {
                            ready.wait();
                        }
                    });
                    synchronized (ready) {
                        ready.notifyAll();
                    }
                }))
                .hasMessageStartingWith("Deadlock in the lambda on a: every thread waits")
                .hasMessageContaining("\"late\" waits for a notification on a java.lang.Object");
    }

    @Test
    void aTaskThatWaitsForItsOwnPoolFailsTheRun() {
        assertThatThrownBy(() -> isRunningAfterASecond(() -> {
                    ExecutorService pool = Executors.newFixedThreadPool(1);
                    pool.submit(() -> pool.submit(() -> 1).get());
                }))
                .hasMessageContaining("\"pool-1-thread-1\" waits for a java.util.concurrent.FutureTask");
    }

    @Test
    void aLatchThatIsOneShortFailsTheRun() {
        assertThatThrownBy(() -> isRunningAfterASecond(() -> {
                    CountDownLatch finished = new CountDownLatch(2);
                    Executors.newFixedThreadPool(1).execute(finished::countDown);
                    finished.await();
                }))
                .hasMessageContaining("\"main\" waits for a java.util.concurrent.CountDownLatch\n"
                        + "      at java.util.concurrent.CountDownLatch.await(")
                .hasMessageEndingWith(")\n  \"pool-1-thread-1\" waits for work");
    }

    @Test
    void aLockThatOutlivesItsHolderIsNamed() {
        assertThatThrownBy(() -> isRunningAfterASecond(() -> {
                    ReentrantLock lock = new ReentrantLock();
                    start("careless", lock::lock).join();
                    lock.lock();
                }))
                .hasMessageContaining("ReentrantLock, which \"careless\" still held when it ended");
    }

    @Test
    void waitingForWorkOrToBeStoppedIsNoDeadlock() {
        Program.Main[] servers = {
            () -> new CountDownLatch(1).await(),
            () -> Executors.newFixedThreadPool(1).execute(Timer::new),
            () -> start("sleeper", () -> Thread.sleep(Long.MAX_VALUE)).join(),
            () -> {
                start("helper", () -> {});
                Thread.currentThread().join();
            },
            () -> {
                CountDownLatch stopped = new CountDownLatch(1);
                Runtime.getRuntime().addShutdownHook(new Thread(stopped::countDown));
                start("helper", () -> {});
                stopped.await();
            },
            () -> start(
                    "acceptor",
                    () -> AsynchronousServerSocketChannel.open()
                            .bind(new InetSocketAddress(80))
                            .accept()
                            .get())
        };
        for (Program.Main server : servers) {
            assertThat(isRunningAfterASecond(server)).isTrue();
        }
    }

    @Test
    void aWaitThatADaemonWillEndIsNotCalledADeadlock() {
        assertThatThrownBy(() -> linesOf(() -> new CompletableFuture<>()
                        .completeOnTimeout("late", 2, TimeUnit.HOURS)
                        .join()))
                .hasMessageStartingWith("Expected the lambda on a to exit")
                .hasMessageNotContaining("Deadlock:");
    }

    @Test
    void aWaitThatRunsOutSaysThatMainThrew() {
        assertThatThrownBy(() -> linesOf(() -> {
                    start("loop", () -> Thread.sleep(Long.MAX_VALUE));
                    throw new IllegalStateException("no port");
                }))
                .hasMessageContaining("Its main threw java.lang.IllegalStateException: no port, but other threads")
                .hasMessageEndingWith("IllegalStateException: no port");
    }

    @Test
    void aLoopThatCannotEndFailsAtOnceWithItsLine() {
        Program.Main[] spins = {
            () -> {
                while (true) {
                    // Nothing.
                }
            },
            () -> {
                start("setter", () -> done = true);
                long turns = 0;
                while (!done) {
                    turns++;
                }
                print(turns);
            }
        };
        for (Program.Main spin : spins) {
            assertThatThrownBy(() -> linesOf(spin))
                    .hasMessageContaining("\"main\" of the lambda on a spins")
                    .hasMessageFindingMatch("ProgramStandstillTest.java:\\d+");
        }
    }

    @Test
    void aLongComputationIsNoSpin() {
        assertThat(linesOf(() -> {
                    int[] count = {0};
                    while (count[0] < 300_000) {
                        count[0]++;
                    }
                    long turns = 0;
                    while (turns++ < 300_000) {
                        done = true;
                    }
                    print(millis());
                }))
                .containsExactly("0");
    }

    static final class Poller extends Thread {
        @Override
        public void run() {
            while (!isInterrupted()) {
                done = false;
            }
        }
    }

    @Test
    void aSubclassOfThreadMayPollItsOwnStatus() {
        assertThat(linesOf(() -> {
                    Poller poller = new Poller();
                    poller.start();
                    Thread.sleep(1);
                    poller.interrupt();
                    while (poller.isAlive()) {
                        done = true;
                    }
                    print("stopped");
                }))
                .containsExactly("stopped");
    }

    @Test
    void pollingMayLastTwentySeconds() {
        assertThat(linesOf(() -> {
                    while (millis() < 20_000) {
                        Thread.yield();
                    }
                    print(millis() / 100);
                }))
                .containsExactly("200");
    }
}
