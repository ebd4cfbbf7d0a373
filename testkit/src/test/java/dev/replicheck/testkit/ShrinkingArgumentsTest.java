package dev.replicheck.testkit;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static net.jqwik.api.Arbitraries.doubles;
import static net.jqwik.api.Arbitraries.integers;
import static net.jqwik.api.Arbitraries.longs;
import static net.jqwik.api.Arbitraries.strings;
import static net.jqwik.api.Combinators.combine;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import dev.replicheck.testkit.internal.plan.PlanSource;
import dev.replicheck.testkit.internal.search.Finding;
import java.io.IOException;
import java.time.Duration;
import java.time.Month;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ShrinkingArgumentsTest extends Searches {
    record Stack(String item, int count) {}

    record Crate(long id, List<Stack> stacks) {}

    private static final int SERIES = 2;
    private static final Arbitrary<Integer> COUNTS = integers().between(0, Integer.MAX_VALUE);
    private static final Arbitrary<Stack> STACKS =
            combine(strings().alpha().ofMaxLength(8), COUNTS).as(Stack::new);

    static Stream<Arguments> thresholds() {
        List<Integer> falling =
                IntStream.range(0, 30).map(it -> 100 - it).boxed().toList();
        return Stream.of(
                drawn("an int", integers(), it -> it >= 65_536, 65_536),
                drawn("a negative int", integers(), it -> it < -1_000, -1_001),
                drawn("a long", longs(), it -> it > 1L << 40, (1L << 40) + 1),
                drawn("a double", doubles().between(0, 1e6), it -> it > 1_234.5, 1_234.51),
                drawn(
                        "a duration",
                        longs().between(0, 1 << 30).map(Duration::ofMillis),
                        it -> it.toSeconds() >= 90,
                        ofSeconds(90)),
                drawn("a range", integers().between(70_000, 90_000), it -> it >= 65_536, 70_000),
                drawn("a filter", COUNTS.filter(it -> it % 2 == 1), it -> it >= 65_536, 65_537),
                drawn("a map", integers().between(0, 1 << 20).map(it -> it * 10), it -> it >= 65_536, 65_540),
                drawn(
                        "a flat map",
                        integers().between(1, 9).flatMap(it -> integers().between(it, it * 1_000)),
                        it -> it >= 777,
                        777),
                drawn(
                        "an enum",
                        Arbitraries.of(Month.class),
                        it -> it.name().startsWith("A") || it == Month.DECEMBER,
                        Month.APRIL),
                drawn("a string's length", strings().withCharRange('a', 'z'), it -> it.length() >= 17, "a".repeat(17)),
                drawn("a string's letter", strings().withCharRange('a', 'z'), it -> it.matches(".*[q-z].*"), "q"),
                drawn("a record's second part", STACKS, it -> it.count() >= 65_536, new Stack("", 65_536)),
                drawn(
                        "a list's third item",
                        COUNTS.list(),
                        it -> it.size() > 2 && it.get(2) >= 65_536,
                        List.of(0, 0, 65_536)),
                drawn(
                        "a list's sum",
                        integers().between(0, 1_000).list(),
                        it -> it.stream().mapToInt(n -> n).sum() >= 900,
                        List.of(900)),
                drawn(
                        "records in a list in a record",
                        combine(longs(), STACKS.list().ofMaxSize(5)).as(Crate::new),
                        it -> it.id() > 4_000
                                && it.stacks().size() > 1
                                && it.stacks().get(1).count() >= 65_536,
                        new Crate(4_001, List.of(new Stack("", 0), new Stack("", 65_536)))),
                threshold("between", step -> step.between(-5, Integer.MAX_VALUE), it -> it >= 65_536, 65_536),
                threshold(
                        "a span",
                        step -> step.duration(ofMillis(20), ofSeconds(60)),
                        it -> it.toMillis() >= 1_234,
                        ofMillis(1_234)),
                threshold(
                        "a short span",
                        step -> step.duration(ZERO, ofSeconds(1)),
                        it -> it.toNanos() >= 250_000,
                        Duration.ofNanos(250_000)),
                threshold("a pick", step -> step.pick(falling), it -> it % 11 == 0 && it < 99, 88),
                threshold(
                        "as many draws as an earlier one says",
                        step -> IntStream.range(0, step.between(1, 9))
                                .mapToObj(it -> step.between(0, 99))
                                .toList(),
                        it -> it.size() > 1 && it.get(1) > 10,
                        List.of(0, 11)));
    }

    private static <T> Arguments drawn(String name, Arbitrary<T> values, Predicate<T> breaks, T simplest) {
        return threshold(name, step -> step.draw(values), breaks, simplest);
    }

    private static <T> Arguments threshold(String name, Function<Step, T> draw, Predicate<T> breaks, T simplest) {
        return argumentSet(name, draw, breaks, simplest);
    }

    @ParameterizedTest
    @MethodSource("thresholds")
    <T> void everyPartEndsAtItsThreshold(Function<Step, T> draw, Predicate<T> breaks, T simplest) throws IOException {
        for (int series = 0; series < SERIES; series++) {
            List<T> used = new ArrayList<>();

            finding("shrink=500 series=" + series, sim -> {
                used.clear();
                sim.explore().action("use", step -> used.add(draw.apply(step))).runFor(ofSeconds(1));
                assertThat(used).noneMatch(breaks);
            });

            assertThat(used).containsExactly(simplest);
            forgetLastFailure();
        }
    }

    @Test
    void aValueStaysWithinAGeneratorThatDependsOnAnEarlierDraw() {
        List<String> impossible = new ArrayList<>();

        Finding finding = finding(
                "",
                sim -> sim.explore()
                        .action("bid", step -> {
                            int gold = step.between(1, 10_000);
                            int bid = step.draw(integers().between(1, gold));
                            if (bid > gold) {
                                impossible.add(bid + " of " + gold);
                            }
                            assertThat(bid).isLessThan(500);
                        })
                        .runFor(ofSeconds(2)));

        assertThat(impossible).isEmpty();
        assertThat(finding.error()).hasMessageContaining("bid(500, 500)");
    }

    @Test
    void orOnWhatEarlierStepsDid() {
        Finding finding = finding("", sim -> {
            int[] level = {0};
            sim.explore()
                    .action("train", () -> level[0]++)
                    .action(
                            "cast",
                            step -> assertThat(step.draw(integers().between(0, level[0])))
                                    .isLessThan(3))
                    .runFor(ofSeconds(5));
        });

        assertThat(finding.error().getMessage()).containsSubsequence("to 4 on", "train", "train", "train", "cast(3)");
    }

    @Test
    void valuesThatMustStayEqualShrinkTogether() {
        Finding finding = finding("", sim -> {
            Set<Integer> stored = new HashSet<>();
            sim.explore()
                    .action(
                            "store",
                            combine(Arbitraries.just("ore"), integers().between(0, 300))
                                    .as(Stack::new),
                            it -> stored.add(it.count()))
                    .action("fetch", step -> {
                        int count = step.between(1, 300);
                        assertThat(count > 100 && stored.contains(count)).isFalse();
                    })
                    .runFor(ofSeconds(10));
        });

        assertThat(PlanSource.of(finding.plan())).contains("Stack(\"ore\", 101)", "\"fetch\", 101)");
    }

    @Test
    void aBudgetIsSpentOnTheSameCutsAtAnyNumberOfThreads() throws IOException {
        List<String> plans = new ArrayList<>();
        for (int threads : List.of(1, 4)) {
            Finding finding = finding("shrink=40 threads=" + threads, sim -> {
                List<Stack> large = new ArrayList<>();
                sim.explore()
                        .action("put", STACKS.filter(it -> it.count() > 9), large::add)
                        .runFor(ofSeconds(3));
                assertThat(large).filteredOn(it -> it.count() > 65_536).hasSizeLessThan(3);
            });
            assertThat(finding.error()).hasMessageContaining("Shrinking stopped after 40 runs");
            plans.add(PlanSource.of(finding.plan()));
            forgetLastFailure();
        }

        assertThat(plans.get(1)).isEqualTo(plans.get(0));
    }

    @Test
    void oneStepTakesOnWhatSeveralAddedUpTo() {
        Finding finding = finding("", sim -> {
            int[] gold = {0};
            sim.explore()
                    .action(
                            "earn",
                            step -> assertThat(gold[0] += step.between(1, 100)).isLessThan(290))
                    .runFor(ofSeconds(5));
        });

        assertThat(finding.plan().steps()).hasSize(3);
    }
}
