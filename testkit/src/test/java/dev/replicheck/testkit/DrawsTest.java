package dev.replicheck.testkit;

import static java.time.Duration.ofSeconds;
import static net.jqwik.api.Arbitraries.bytes;
import static net.jqwik.api.Arbitraries.integers;
import static net.jqwik.api.Arbitraries.just;
import static net.jqwik.api.Arbitraries.strings;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.testkit.internal.explore.RunSpec;
import dev.replicheck.testkit.internal.explore.Trial;
import dev.replicheck.testkit.internal.plan.Plan;
import dev.replicheck.testkit.internal.run.Settings;
import dev.replicheck.testkit.internal.search.Finding;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import org.junit.jupiter.api.Test;

class DrawsTest extends Searches {
    record Order(String item, List<List<Integer>> lots, byte[] seal) {}

    private static final Arbitrary<List<Integer>> NESTED =
            integers().between(1, 5).flatMap(size -> integers().list().ofSize(size));

    private static final Arbitrary<String> REPEATING = strings().alpha().injectDuplicates(0.3);

    @Test
    void anArbitraryThatIsBuiltInTheStepKeepsToItsOwnBounds() {
        List<Integer> changing = new ArrayList<>(List.of(0));
        passes(
                "seeds=3",
                sim -> sim.explore()
                        .action("draw", step -> {
                            int low = step.between(0, 5) * 10;
                            changing.set(0, low);
                            assertThat(step.draw(integers().between(low, low + 9)))
                                    .isBetween(low, low + 9);
                            assertThat(step.draw(strings().alpha().ofLength(low)))
                                    .hasSize(low);
                            assertThat(step.draw(Arbitraries.of(changing))).isEqualTo(low);
                        })
                        .runFor(ofSeconds(3)));
    }

    @Test
    @SuppressWarnings("JdkObsolete")
    void aStepThatChangesItsArgumentChangesNoLaterDraw() {
        Arbitrary<Order> order = just(new Order("ore", List.of(new ArrayList<>(List.of(1))), new byte[] {7}));
        Arbitrary<LinkedList<Integer>> queue = just(new LinkedList<>(List.of(1)));

        passes(
                "seeds=10",
                sim -> sim.explore()
                        .action("list", integers().between(1, 9).list().ofMaxSize(2), list -> {
                            assertThat(list).doesNotContain(-1);
                            list.add(-1);
                        })
                        .action("array", bytes().between((byte) 1, (byte) 9).array(byte[].class), array -> {
                            assertThat(array).doesNotContain(-1);
                            Arrays.fill(array, (byte) -1);
                        })
                        .action("record", order, it -> {
                            assertThat(it.lots().get(0).remove(0)).isEqualTo(1);
                            assertThat(it.seal()[0]++).isEqualTo((byte) 7);
                        })
                        .action("queue", queue, it -> assertThat(it.poll()).isEqualTo(1))
                        .runFor(ofSeconds(3)));
    }

    @Test
    void norThePlanItsShrinkingOrItsReplay() {
        Arbitrary<List<Integer>> lists =
                Arbitraries.of(List.of(new ArrayList<>(List.of(1, 2)), new ArrayList<>(List.of(3, 4, 5))));
        Trial.Body body = sim -> {
            int[] taken = {0};
            sim.always("few are taken", () -> taken[0] < 2 || sim.now().toSeconds() < 1);
            sim.explore()
                    .action("take", lists, list -> {
                        taken[0] += list.size();
                        list.clear();
                    })
                    .runFor(ofSeconds(3));
        };

        Finding found = finding("", body);

        assertThat(found.error()).hasMessageContaining("take([1, 2])").hasMessageContaining("to 1 ");
        assertThat(finding("replay=" + found.planFile(), body).error()).hasMessageContaining("take([1, 2])");
    }

    @Test
    void seedsDrawTheSameOnSeveralThreadsAsOnOne() throws Exception {
        List<Callable<Plan>> seeds = LongStream.range(0, 40)
                .<Callable<Plan>>mapToObj(seed -> () -> draw(seed))
                .toList();
        ExecutorService threads = Executors.newFixedThreadPool(4);
        try {
            List<Future<Plan>> plans = threads.invokeAll(seeds);
            for (int seed = 0; seed < seeds.size(); seed++) {
                assertThat(plans.get(seed).get().steps()).isEqualTo(draw(seed).steps());
            }
        } finally {
            threads.shutdown();
        }
    }

    @Test
    void aTestThatDrawsNothingLoadsNoneOfJqwik() throws ReflectiveOperationException {
        List<String> loaded = new ArrayList<>();
        ClassLoader watching = new ClassLoader(getClass().getClassLoader()) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                loaded.add(name);
                if (!name.startsWith("dev.replicheck.testkit.")) {
                    return super.loadClass(name, resolve);
                }
                try (InputStream in = getResourceAsStream(name.replace('.', '/') + ".class")) {
                    byte[] code = in.readAllBytes();
                    Class<?> known = findLoadedClass(name);
                    return known != null ? known : defineClass(name, code, 0, code.length);
                } catch (IOException e) {
                    throw new ClassNotFoundException(name, e);
                }
            }
        };

        ((Runnable) watching.loadClass(WithoutJqwik.class.getName())
                        .getConstructor()
                        .newInstance())
                .run();

        assertThat(loaded).anyMatch(it -> it.endsWith(".LiveStep")).noneMatch(it -> it.startsWith("net.jqwik."));
    }

    public static final class WithoutJqwik implements Runnable {
        @Override
        public void run() {
            new Trial(RunSpec.generating(Plan.of(1)), Settings.DEFAULTS)
                    .run(sim -> sim.explore()
                            .action("roll", step -> step.between(1, 6))
                            .action("pick", () -> List.of("ore"), item -> {})
                            .runFor(ofSeconds(2)));
        }
    }

    private static Plan draw(long seed) {
        var outcome = new Trial(RunSpec.generating(Plan.of(seed)), Settings.DEFAULTS)
                .run(sim -> sim.explore()
                        .action("plain", integers(), it -> {})
                        .action("nested", NESTED, it -> {})
                        .action("repeating", REPEATING, it -> {})
                        .action("anew", step -> step.draw(integers().between(0, 9)))
                        .runFor(ofSeconds(2)));
        assertThat(outcome.failure()).isNull();
        return outcome.plan();
    }
}
