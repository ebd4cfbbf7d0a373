package dev.replicheck.testkit.internal.search;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static net.jqwik.api.Arbitraries.integers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.testkit.Fault;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.internal.explore.RunSpec;
import dev.replicheck.testkit.internal.explore.Trial;
import dev.replicheck.testkit.internal.plan.PlanFile;
import dev.replicheck.testkit.internal.report.TestId;
import dev.replicheck.testkit.internal.run.Settings;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GuidedSearchTest {
    private static final TestId TEST = new TestId(GuidedSearchTest.class, "lock");
    private static final int DEPTH = 12;

    @TempDir
    Path output;

    private final List<String> notes = new ArrayList<>();
    private final List<Long> seeds = new ArrayList<>();
    private int searches;

    @ParameterizedTest
    @ValueSource(strings = {"maximize", "sometimes", "moment"})
    void whatASpecNamesLeadsItThroughALockThatSeedsDoNotOpen(String sign) {
        Trial.Body body = sim -> lock(sim, "turn", stage -> {
            switch (sign) {
                case "maximize" -> sim.maximize("stage", stage);
                case "sometimes" -> sim.sometimes("stage " + stage, true);
                default -> sim.moment("stage", String.valueOf(stage));
            }
        });

        assertThat(search(guided(600), body).findings())
                .extracting(Finding::identity)
                .containsExactly("shut");
    }

    @Test
    void withNoSignOfProgressTheLockStaysShut() {
        assertThat(search(guided(300), sim -> lock(sim, "turn", stage -> {})).findings())
                .isEmpty();
    }

    @Test
    void aFindingIsAnOrdinaryPlanAndOffersNoSeed() {
        Finding finding = search(guided(600), GuidedSearchTest::lock).findings().get(0);

        RunSpec replay = RunSpec.replaying(PlanFile.read(finding.planFile()).plan());
        assertThat(new Trial(replay, Settings.DEFAULTS)
                        .run(GuidedSearchTest::lock)
                        .identity())
                .isEqualTo("shut");
        assertThat(finding.error().getMessage()).contains("Replay this run").doesNotContain("Replay the seed");
    }

    @Test
    void theNumberOfThreadsChangesNoRun() {
        Finding alone =
                search(keeping("one", 600), GuidedSearchTest::lock).findings().get(0);
        List<Long> seedsAlone = List.copyOf(seeds);
        seeds.clear();

        Finding together = search(keeping("four", 600).with(Settings.THREADS, "4"), GuidedSearchTest::lock)
                .findings()
                .get(0);

        assertThat(seeds).isEqualTo(seedsAlone);
        assertThat(together.plan()).isEqualTo(alone.plan());
        assertThat(corpus("four")).hasSameBinaryContentAs(corpus("one"));
    }

    @Test
    void everyStepIsOneThatTheSpecCouldHaveDrawn() {
        Trial.Body body = sim -> {
            sim.host("fair game");
            sim.host("spared");
            int[] level = {0};
            int[] strikes = {0};
            int[] climbs = {0};
            int[] outages = {0};
            Duration[] lastMoment = {ofSeconds(-1)};
            Duration[] down = {Duration.ZERO};
            sim.maximize("level", () -> level[0]);
            Fault strike = Fault.of("strike", step -> {
                assertThat(step.host().name()).isEqualTo("fair game");
                assertThat(++strikes[0]).isLessThanOrEqualTo(2);
                assertThat(sim.now().minus(lastMoment[0])).isLessThanOrEqualTo(ofMillis(50));
                level[0] += 5;
            });
            Fault outage = Fault.of("outage", step -> {
                assertThat(step.duration(ofMillis(300), ofMillis(400))).isBetween(ofMillis(300), ofMillis(400));
                if (sim.now().compareTo(down[0]) >= 0) {
                    // Without a budget, eight or more would fit, and each raises the level.
                    assertThat(++outages[0]).isLessThan(8);
                    level[0] += 100;
                }
                down[0] = sim.now().plusMillis(300);
                step.undoAfter(ofMillis(300), () -> {});
            });
            sim.explore()
                    .action("climb", integers().between(2, 9).filter(it -> it % 2 == 0), by -> {
                        assertThat(by).isIn(2, 4, 6, 8);
                        assertThat(++climbs[0]).isLessThan(150);
                        level[0] += by;
                        lastMoment[0] = sim.now();
                        sim.moment("climbed", "");
                    })
                    .action("slip", step -> {
                        assertThat(level[0]).isGreaterThan(10);
                        int by = step.between(1, level[0]);
                        assertThat(by).isBetween(1, level[0]);
                        level[0] -= by;
                    })
                    .when(() -> level[0] > 10)
                    .faults(strike.on("fair game").atMost(2).aimedAt("climbed"), outage)
                    .runFor(ofSeconds(3));
        };

        assertThat(search(guided(400), body).findings())
                .extracting(it -> it.error().getMessage())
                .isEmpty();
    }

    @Test
    void aSpecThatCountsOnItsFullTimeGetsNoFalseAlarmFromAScout() {
        Trial.Body body = sim -> {
            int[] count = {0};
            sim.explore()
                    .action("count", () -> sim.maximize("count", ++count[0]))
                    .runFor(ofSeconds(1));
            assertThat(sim.now()).isGreaterThanOrEqualTo(ofSeconds(1));
        };

        SearchResult result = search(guided(100), body);

        assertThat(result.findings()).isEmpty();
        assertThat(result.seeds()).isEqualTo(100);
    }

    @Test
    void aLaterSearchGoesOnFromTheCorpusOfAnEarlierOne() {
        long fromNothing = 0;
        long fromCorpus = 0;
        // One pair of searches is too much a matter of luck.
        for (String pair : List.of("a", "b", "c", "d", "e", "f")) {
            Settings kept = keeping(pair, 600);
            fromNothing += search(kept.with(Settings.SERIES, pair), GuidedSearchTest::lock)
                    .seeds();
            SearchResult later = search(kept.with(Settings.SERIES, "later " + pair), GuidedSearchTest::lock);
            assertThat(later.findings()).isNotEmpty();
            fromCorpus += later.seeds();
        }

        assertThat(fromCorpus).isLessThan(fromNothing / 2);
        assertThat(notes).isEmpty();
    }

    @Test
    void routesWithStepsThatTheTestNoLongerHasAreDroppedWithANote() {
        search(keeping("kept", 10), GuidedSearchTest::lock);

        search(keeping("kept", 30), sim -> lock(sim, "twist", stage -> sim.maximize("stage", stage)));

        assertThat(notes).singleElement().asString().contains("Dropped", "steps that the test no longer has");
        assertThat(new CorpusFile(corpus("kept"), notes::add).read())
                .flatExtracting(spec -> spec.route().steps())
                .isNotEmpty()
                .allMatch(step -> step.name().equals("twist"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"empty", "cut short", "one bit", "version"})
    void aCorpusThatCannotBeReadIsDroppedWithANoteAndWrittenAnew(String damage) throws IOException {
        search(keeping("kept", 10), GuidedSearchTest::lock);
        byte[] bytes = Files.readAllBytes(corpus("kept"));
        switch (damage) {
            case "empty" -> bytes = new byte[0];
            case "cut short" -> bytes = Arrays.copyOf(bytes, bytes.length - 3);
            case "one bit" -> bytes[bytes.length / 2] ^= 1;
            default -> bytes = ofVersion(2);
        }
        Files.write(corpus("kept"), bytes);

        assertThat(search(keeping("kept", 10), GuidedSearchTest::lock).findings())
                .isEmpty();

        assertThat(new CorpusFile(corpus("kept"), notes::add).read()).isNotEmpty();
        assertThat(notes)
                .singleElement()
                .asString()
                .startsWith("Dropped the corpus " + corpus("kept"))
                .contains(damage.equals("version") ? "it has version 2" : "damaged");
    }

    private static void lock(Simulation sim) {
        lock(sim, "turn", stage -> sim.maximize("stage", stage));
    }

    /** Opens after twelve right turns in a row, each one of four. */
    private static void lock(Simulation sim, String action, IntConsumer sign) {
        int[] stage = {0};
        sim.always("shut", () -> stage[0] < DEPTH);
        sim.explore()
                .action(action, step -> {
                    stage[0] = step.between(0, 3) == (stage[0] * stage[0] + stage[0] / 3) % 4 ? stage[0] + 1 : 0;
                    sign.accept(stage[0]);
                })
                .runFor(ofSeconds(3));
    }

    private static byte[] ofVersion(int version) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(new GZIPOutputStream(bytes))) {
            out.writeUTF("replicheck-corpus");
            out.writeInt(version);
        }
        return bytes.toByteArray();
    }

    private Path corpus(String folder) {
        return output.resolve(folder).resolve(TEST.folder() + CorpusFile.SUFFIX);
    }

    private Settings keeping(String folder, int runs) {
        return guided(runs).with(Settings.CORPUS, output.resolve(folder).toString());
    }

    private Settings guided(int runs) {
        return Settings.DEFAULTS
                .with(Settings.SEARCH, "guided")
                .with(Settings.SEEDS, String.valueOf(runs))
                .with(Settings.SHRINK, "0");
    }

    /** Each search has an output of its own, so that none begins with the failure of the last. */
    private SearchResult search(Settings settings, Trial.Body body) {
        SearchListener listener = new SearchListener() {
            @Override
            public void seedRan(TestId test, long seed, @Nullable String failure) {
                seeds.add(seed);
            }

            @Override
            public void note(String line) {
                notes.add(line);
            }

            @Override
            public void say(String line) {}
        };
        return Search.run(
                TEST,
                settings.with(
                        Settings.OUTPUT, output.resolve("search " + ++searches).toString()),
                listener,
                body);
    }
}
