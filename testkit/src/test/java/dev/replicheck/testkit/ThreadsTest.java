package dev.replicheck.testkit;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.TestExecutionResult.Status.SUCCESSFUL;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import com.fasterxml.jackson.core.util.JsonRecyclerPools;
import dev.replicheck.simnet.internal.OutsideSimulation;
import dev.replicheck.testkit.Launches.Ended;
import dev.replicheck.testkit.Launches.Fixture;
import dev.replicheck.testkit.internal.run.Run;
import dev.replicheck.testkit.internal.search.SearchResult;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;
import net.jqwik.api.Arbitraries;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@OutsideSimulation("it checks which threads the runs are on")
class ThreadsTest extends Searches {
    private String everythingFound(String settings) throws IOException {
        seeds.clear();
        SearchResult result = search(settings + " keepGoing=true seeds=8", sim -> {
            int die = sim.random("die").nextInt(4);
            sim.always("not zero", () -> die != 0);
            Bag.explore(sim);
        });
        assertThat(result.findings()).hasSize(2);
        return seeds + " " + result.failedSeeds()
                + result.findings().stream().map(it -> it.error().getMessage()).toList();
    }

    @Test
    void theNumberOfThreadsChangesNoResult() throws IOException {
        assertThat(everythingFound("threads=3")).isEqualTo(everythingFound("threads=1"));
    }

    @Fixture
    static class Meeting {
        static final ThreadLocal<Object> OWNER = new ThreadLocal<>();
        static final AtomicInteger RUNS = new AtomicInteger();
        static final CyclicBarrier BOTH = new CyclicBarrier(2);

        @RegisterExtension
        final BeforeEachCallback claim = context -> OWNER.set(context.getRequiredTestInstance());

        @SimTest(seeds = 10)
        void meets(Simulation sim) throws Exception {
            assertThat(OWNER.get()).isSameAs(this);
            int run = RUNS.incrementAndGet();
            if (run == 2 || run == 3) {
                BOTH.await();
            }
        }
    }

    @Test
    void inABuildRunsGoSideBySideEachWithItsExtensionsOnItsOwnThread() {
        Meeting.RUNS.set(0);

        assertThat(Launches.of(selectClass(Meeting.class), output, "threads=2").ended)
                .hasSize(11)
                .allMatch(it -> it.status() == SUCCESSFUL);
    }

    @Fixture
    static class Tied {
        static final ThreadLocal<String> REALM = new ThreadLocal<>();

        @BeforeAll
        static void enter() {
            REALM.set("north");
        }

        @SimTest(seeds = 2)
        void reads(Simulation sim) {
            assertThat(REALM.get()).isEqualTo("north");
        }
    }

    @Fixture
    static class TiedByALibrary {
        static Object ofThread;

        @BeforeAll
        static void enter() {
            ofThread = JsonRecyclerPools.threadLocalPool().acquirePooled();
        }

        @SimTest(seeds = 2)
        void reads(Simulation sim) {
            assertThat(JsonRecyclerPools.threadLocalPool().acquirePooled()).isSameAs(ofThread);
        }
    }

    @ParameterizedTest
    @ValueSource(classes = {Tied.class, TiedByALibrary.class})
    void aTestWhoseBeforeAllSetsAThreadLocalStaysOnThatThread(Class<?> test) {
        assertThat(Launches.of(selectClass(test), output, "").ended)
                .extracting(Ended::status)
                .containsOnly(SUCCESSFUL);
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 1_000_000})
    void noEarlierRunIsAliveWhenTheNextBegins(int limit) {
        List<WeakReference<Object>> worlds = new ArrayList<>();
        List<Long> alive = new ArrayList<>();

        search("seeds=2 shrink=3", sim -> {
            System.gc();
            alive.add(worlds.stream().filter(world -> world.get() != null).count());
            worlds.add(new WeakReference<>(Run.of(sim).world()));
            int[] count = {0};
            sim.explore()
                    .action("add", Arbitraries.integers().between(1, 2), n -> count[0] += n)
                    .runFor(ofSeconds(2));
            assertThat(count[0]).isLessThan(limit);
        });

        assertThat(alive).hasSizeGreaterThan(2).containsOnly(0L);
    }
}
