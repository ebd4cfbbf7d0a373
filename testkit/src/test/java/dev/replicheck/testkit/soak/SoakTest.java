package dev.replicheck.testkit.soak;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.testkit.internal.plan.PlanFile;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SoakTest {
    private static final String PASSING = Soaked.Passing.class.getName();
    private static final String FAILING = Soaked.Failing.class.getName();

    @TempDir
    Path output;

    @AfterEach
    void forgetRuns() {
        Soaked.Passing.SEEDS.clear();
        Soaked.Passing.afterRun = runs -> {};
    }

    @Test
    void itGoesOnPastFailuresAndKeepsAShrunkPlanForEachCause() throws IOException {
        Command soak = Command.run("--output", output, "--series", "a", "--seeds", 12, FAILING, PASSING + "#passes");

        ResultFolder folder = new ResultFolder(output);
        Results results = folder.read();
        assertThat(soak.code()).isEqualTo(1);
        assertThat(soak.printed()).contains("Series a: 24 seeds of 2 tests", "2 causes of failure");
        assertThat(results.causes())
                .extracting(Cause::identity)
                .containsExactlyInAnyOrder("the first bug", "the second bug");
        for (Cause cause : results.causes()) {
            Path plan = folder.of(cause).resolve("plan.json");
            assertThat(cause.seeds()).isGreaterThan(1);
            assertThat(PlanFile.read(plan).plan().steps()).hasSize(2).hasSize(cause.steps());
            assertThat(folder.of(cause).resolve("timeline.html")).exists();
            assertThat(soak.printed())
                    .contains(
                            plan.toString(),
                            folder.of(cause).resolve("timeline.html").toUri().toString());
        }
        assertThat(folder.summary()).content().contains("| the first bug |", "2 steps, in ");
    }

    @Test
    void shardsThreadsAndRelaunchesCoverASeriesExactlyOnce() throws IOException {
        assertThat(session(1000, "--seeds", "23").run().seeds()).isEqualTo(23);
        Set<String> whole = Set.copyOf(Soaked.Passing.SEEDS);
        Soaked.Passing.SEEDS.clear();

        long seeds = session(2, "--seeds", "23", "--shard", "1/2", "--threads", "2")
                        .run()
                        .seeds()
                + session(5, "--seeds", "23", "--shard", "2/2").run().seeds();

        assertThat(seeds).isEqualTo(23);
        assertThat(Set.copyOf(Soaked.Passing.SEEDS)).hasSize(23).isEqualTo(whole);
    }

    @Test
    void aCorpusIsKeptMergedAndDroppedWithANoteIfDamaged() throws IOException {
        String climbing = Soaked.Climbing.class.getName();
        String file = "corpus/" + climbing.replace('$', '.') + "/climbs.corpus";
        Path shards = output.resolve("shards");
        Path merged = output.resolve("merged");
        for (int shard = 1; shard <= 2; shard++) {
            Command.run(
                    "--output",
                    shards.resolve("" + shard),
                    "--series=a",
                    "--shard",
                    shard + "/2",
                    "--seeds=8",
                    climbing);
        }

        assertThat(Command.run("merge", "--output", merged, shards).code()).isZero();
        assertThat(Files.size(merged.resolve(file)))
                .isGreaterThan(Files.size(shards.resolve("1/" + file)))
                .isGreaterThan(Files.size(shards.resolve("2/" + file)));

        Files.writeString(shards.resolve("1/" + file), "damaged");
        Command merge = Command.run("merge", "--output", merged, shards);
        assertThat(merged.resolve(file)).hasSameBinaryContentAs(shards.resolve("2/" + file));
        Command soak = Command.run("--output", shards.resolve("1"), "--seeds=2", climbing);
        assertThat(List.of(merge, soak)).allSatisfy(command -> {
            assertThat(command.code()).isZero();
            assertThat(command.printed()).contains("Dropped the corpus " + shards.resolve("1/" + file));
        });
    }

    @Test
    void aBudgetEndsASeriesThatHasNoEnd() {
        Command soak = Command.run("--output", output, "--budget=50ms", PASSING);

        assertThat(soak.code()).as(soak.printed()).isZero();
        assertThat(soak.printed()).contains("no failure");
    }

    @Test
    void aStopKeepsWhatWasFoundAndSaysThatItWasCutShort() throws IOException {
        Session session = session(1000, "--seeds", "8", FAILING);
        Soaked.Passing.afterRun = runs -> session.stop();

        session.run();

        Results kept = new ResultFolder(output).read();
        assertThat(kept.complete()).isFalse();
        assertThat(kept.causes()).hasSize(2);
        assertThat(kept.seedsByTest()).containsEntry(PASSING + "#passes", 1L);
    }

    @Test
    void parameterSetsAndSkippedSeedsGetTheVerdictsOfABuild() throws IOException {
        Command.run("--output", output, "--seeds", 3, Soaked.Sets.class.getName(), Soaked.Skipping.class.getName());

        assertThat(new ResultFolder(output).read().causes())
                .extracting(cause -> cause.shortTestName() + ": " + cause.identity())
                .containsExactly("Soaked$Sets#checks/set-2: it works", "Soaked$Skipping#skips: every seed skipped");
    }

    @Test
    void aTestThatCannotStartIsAFailure() {
        Command soak = Command.run("--output", output, Soaked.Broken.class.getName());

        assertThat(soak.code()).isEqualTo(1);
        assertThat(soak.printed()).contains("The test could not run: java.lang.IllegalStateException: no database");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --budget soon       | replicheck.budget is "soon"
            --bugdet 1m         | replicheck.bugdet is not a setting
            --budget            | --budget needs a value
            -t 2                | -t is not an option
            --shard 1/2         | --shard needs a --series
            --seed 1f           | A soak runs a series
            com.example.Missing | There is no @SimTest in com.example.Missing
            """)
    void aMistakeIsNamedBeforeAnythingIsWritten(String arguments, String complaint) {
        Command soak =
                Command.run((Object[]) ("--output|" + output + "|" + arguments.replace(' ', '|')).split("\\|", -1));

        assertThat(soak.code()).isEqualTo(2);
        assertThat(soak.printed()).contains(complaint);
        assertThat(output).isEmptyDirectory();
    }

    @Test
    void theReplayCommandQuotesAFolderWithASpace() {
        Path spaced = output.resolve("My Game");

        assertThat(Command.run("--output", spaced, "--series", "a", "--seeds", 3, FAILING)
                        .printed())
                .containsPattern("-Dreplicheck.replay='" + Pattern.quote(spaced.toString()) + "/[^' ]+/plan.json'");
    }

    @Test
    void classesThatAreLeftOutForTheirNamesAreListed() {
        Command soak = Command.run("--output", output, Soaked.class.getPackageName());

        assertThat(soak.code()).isEqualTo(2);
        assertThat(soak.printed()).contains("(name one to run it): " + Soaked.class.getName());
    }

    private Session session(int seedsPerLaunch, String... more) {
        List<String> arguments = new ArrayList<>(List.of("--series", "a", PASSING));
        arguments.addAll(List.of(more));
        PrintStream nowhere = new PrintStream(OutputStream.nullOutputStream(), true, UTF_8);
        return new Session(Options.parse(arguments), new ResultFolder(output), nowhere, seedsPerLaunch);
    }
}
