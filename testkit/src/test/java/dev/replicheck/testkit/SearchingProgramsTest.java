package dev.replicheck.testkit;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;
import static org.mockito.Mockito.withSettings;

import dev.replicheck.simnet.Program;
import dev.replicheck.testkit.internal.explore.Trial;
import dev.replicheck.testkit.internal.search.Finding;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Timer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.logging.Logger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.mockito.MockMakers;
import org.slf4j.LoggerFactory;

@Tag("slow")
class SearchingProgramsTest extends Searches {
    static boolean released;

    private static String outputOf(Simulation sim, Program.Main main) {
        Program program = sim.host("a").launch(main);
        assertThat(program.awaitExit(ofMinutes(1))).as(program::output).isZero();
        return program.output().strip();
    }

    private static void countOnFourThreads(Simulation sim) {
        String count = outputOf(sim, () -> {
            AtomicInteger total = new AtomicInteger();
            List<Thread> threads = new ArrayList<>();
            for (int i = 0; i < 4; i++) {
                threads.add(new Thread(() -> {
                    for (int n = 0; n < 20; n++) {
                        total.set(total.get() + 1);
                    }
                }));
                threads.get(i).start();
            }
            for (Thread thread : threads) {
                thread.join();
            }
            System.out.println(total);
        });
        assertThat(count).isEqualTo("80");
    }

    @Test
    void aPlanRecordsItsJdkAndSaysSoOnAnother() throws IOException {
        Finding finding = finding("", SearchingProgramsTest::countOnFourThreads);
        assertThat(finding.plan().noise()).hasSizeBetween(1, 2);
        String here = "\"jdk\": " + Runtime.version().feature();
        assertThat(finding.planFile()).content().contains(here);
        assertThat(said).noneMatch(line -> line.contains("JDK"));

        Files.writeString(
                finding.planFile(), Files.readString(finding.planFile()).replace(here, "\"jdk\": 11"));
        finding("replay=" + finding.planFile(), SearchingProgramsTest::countOnFourThreads);
        assertThat(said).anyMatch(line -> line.contains("was made on JDK 11"));
    }

    /** A constant that the JVM links once, and so outlives a reset of the statics. */
    private static boolean isFirstUseOfThisLoader(List<Object> seen) {
        Runnable constant = () -> {};
        return !seen.contains(constant) && seen.add(constant);
    }

    @Test
    void aFailureThatOnlyReusedClassesShowIsNotReported() {
        AtomicReference<List<Object>> seen = new AtomicReference<>(new ArrayList<>());
        Trial.Body body = sim -> assertThat(outputOf(sim, () -> System.out.println(isFirstUseOfThisLoader(seen.get()))))
                .isEqualTo("true");
        passes("seeds=4", body);
        assertThat(said).singleElement().asString().contains("starts over");

        said.clear();
        passes("seeds=4 classes=fresh", body);
        assertThat(said).isEmpty();
    }

    @Test
    void aBareSpinFailsWithItsPlaceAndIsStopped() {
        Thread[] spinner = new Thread[1];
        String report = finding(
                        "stuckAfter=300ms",
                        sim -> outputOf(sim, () -> {
                            spinner[0] = Thread.currentThread();
                            while (!Boolean.valueOf(released)) {
                                // Nothing here synchronises.
                            }
                        }))
                .error()
                .getMessage();
        assertThat(report).contains("on a in the thread \"main\"", "SearchingProgramsTest.java", "spins");
        assertThat(spinner[0].isAlive()).isFalse();
    }

    @Test
    void aRunEndsWithServersStillWaitingButNotBeforeMainHasRun() {
        passes("seeds=2", sim -> sim.host("a").launch(() -> System.in.read()));
        assertThat(report(sim -> sim.host("a").launch(() -> {
                    throw new AssertionError("wrong total");
                })))
                .contains("wrong total");
    }

    @Test
    void retriesDoNotCrowdTheCauseOutOfAReport() {
        assertThat(report(sim -> outputOf(sim, () -> {
                    System.out.println("lost the lease");
                    for (int attempt = 1; attempt <= 100; attempt++) {
                        System.out.println("attempt " + attempt + " failed");
                    }
                    System.exit(2);
                })))
                .contains("a> lost the lease", "a> attempt 1 failed", "a> attempt 100 failed  [after 98 more like it]")
                .doesNotContain("a> attempt 99");
    }

    @Test
    void simulationsRunSideBySide() {
        passes("seeds=200 threads=4", sim -> {
            String output = outputOf(sim, () -> {
                synchronized ("one lock for the whole JVM") {
                    Thread.sleep(1_000);
                }
                System.out.println(released + " "
                        + CompletableFuture.supplyAsync(System::nanoTime).get());
                released = true;
            });
            assertThat(output).isEqualTo("false 1000000000");
        });
    }

    @Test
    void slf4jWritesToTheProgramsOutput() {
        passes(
                "seeds=2",
                sim -> assertThat(outputOf(
                                sim, () -> LoggerFactory.getLogger("shop").info("open")))
                        .contains("open"));
    }

    static final class Prices {
        int of(String item) {
            return item.length();
        }
    }

    @Test
    void mockitoWorksInTheTestAndInAProgram() {
        passes("seeds=3", sim -> {
            Prices ours = mock(Prices.class, withSettings().mockMaker(MockMakers.INLINE));
            when(ours.of("tea")).thenReturn(7);
            assertThat(ours.of("tea")).isEqualTo(7);
            assertThat(outputOf(sim, () -> {
                        Prices theirs = mock(Prices.class, withSettings().mockMaker(MockMakers.INLINE));
                        when(theirs.of("tea")).thenReturn(9);
                        System.out.println(theirs.of("tea") + " " + new Prices().of("tea"));
                    }))
                    .endsWith("9 3");
        });
    }

    @Test
    void runsLeaveNoThreadsAndNoClassLoaders() {
        List<WeakReference<Object>> left = new ArrayList<>();
        passes("seeds=20 classes=fresh", sim -> {
            sim.host("a").launch(() -> {
                left.add(new WeakReference<>(Prices.class.getClassLoader()));
                left.add(new WeakReference<>(Thread.currentThread()));
                Logger.getLogger("shop").info("open");
                new ThreadGroup("own").setMaxPriority(1);
                new Timer();
                Executors.newSingleThreadExecutor().execute(new CompletableFuture<>()::join);
                CompletableFuture.runAsync(new CompletableFuture<>()::join).get();
            });
            sim.explore().faults(Faults.crashes()).runFor(ofSeconds(30));
        });
        for (int i = 0; i < 3; i++) {
            System.gc();
            LockSupport.parkNanos(50_000_000);
        }
        assertThat(left)
                .hasSizeGreaterThan(45)
                .filteredOn(it -> it.get() != null)
                .hasSizeLessThan(4);
    }
}
