package dev.replicheck.testkit;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.testkit.internal.explore.Trial;
import dev.replicheck.testkit.internal.report.TestId;
import dev.replicheck.testkit.internal.run.Settings;
import dev.replicheck.testkit.internal.run.Shard;
import dev.replicheck.testkit.internal.search.Finding;
import dev.replicheck.testkit.internal.search.Search;
import dev.replicheck.testkit.internal.search.SearchListener;
import dev.replicheck.testkit.internal.search.SearchResult;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SearchTest extends Searches {
    private List<Long> seedsOf(String settings) {
        seeds.clear();
        passes(settings, sim -> {});
        return List.copyOf(seeds);
    }

    @Test
    void seedsDependOnTheTestAndTheSeriesAlone() {
        assertThat(seedsOf("")).hasSize(100).doesNotHaveDuplicates().isEqualTo(seedsOf(""));
        assertThat(seedsOf("series=abc")).isEqualTo(seedsOf("series=abc")).doesNotContainAnyElementsOf(seedsOf(""));
        assertThat(seedsOf("series=random")).doesNotContainAnyElementsOf(seedsOf("series=random"));
    }

    @Test
    void shardsCoverASeriesExactlyOnce() {
        List<Long> covered = new ArrayList<>();
        for (int shard = 1; shard <= 3; shard++) {
            covered.addAll(seedsOf("threads=2 shard=" + new Shard(shard, 3)));
        }

        assertThat(covered).containsExactlyInAnyOrderElementsOf(seedsOf(""));
    }

    @Test
    void aBudgetEndsTheSearchAndLiftsTheDefaultCount() {
        assertThat(seedsOf("budget=1ns")).hasSize(1);
        assertThat(seedsOf("budget=1h seeds=7")).hasSize(7);

        SearchListener stopsAt150 = new SearchListener() {
            int ran;

            @Override
            public void seedRan(TestId test, long seed, String failure) {
                ran++;
            }

            @Override
            public boolean wantsToStop() {
                return ran == 150;
            }
        };
        assertThat(Search.run(id, Settings.of(properties("budget=1h")), stopsAt150, sim -> {})
                        .seeds())
                .isEqualTo(150);
    }

    @Test
    void keepingGoingGroupsFailuresByCauseAndShrinksEachOnce() {
        SearchResult result = search("keepGoing=true", sim -> {
            int die = sim.random("die").nextInt(4);
            sim.always("not zero", () -> assertThat(die).isNotZero());
            sim.always("not one", () -> assertThat(die).isNotEqualTo(1));
        });

        assertThat(result.seeds()).isEqualTo(100);
        assertThat(result.findings()).extracting(Finding::identity).containsExactlyInAnyOrder("not zero", "not one");
        assertThat(result.findings())
                .extracting(Finding::planFile)
                .doesNotHaveDuplicates()
                .allMatch(Files::exists);
        assertThat(result.failedSeeds().values()).hasSize(2).allMatch(count -> count > 10);
    }

    @Test
    void sometimesNeedsOnlyOneSeedAndFailsWithNone() {
        Trial.Body body = sim -> {
            int die = sim.random("die").nextInt(20);
            sim.sometimes("a twenty", die == 19);
            sim.sometimes("time passed", () -> !sim.now().isZero());
            sim.sometimes("a twenty-one", () -> die == 20);
            sim.host("a").schedule(ofMillis(1), () -> {});
            sim.runFor(ofSeconds(1));
        };

        assertThat(report(body)).startsWith("In 100 seeds, this was never so:\n  a twenty-one\nThe test");
        passes("seed=1", body);
        passes("shard=1/2", body);
    }

    @Test
    void aTestInWhichNoActionRanFails() {
        assertThat(report(sim -> sim.explore()
                        .action("accept", List::<String>of, offer -> {})
                        .runFor(ofSeconds(1))))
                .startsWith("In 100 seeds, no action ever ran: accept.");
    }

    @Test
    void coverageIsOneLineUnlessMoreIsAskedFor() {
        Trial.Body body = sim -> sim.explore()
                .action("save", () -> sim.moment("write", "a"))
                .faults(Fault.of("jam", step -> {}), Faults.resets())
                .runFor(ofSeconds(2));

        passes("", sim -> {});
        passes("coverage=off", body);
        assertThat(said).isEmpty();

        passes("", body);
        passes("coverage=full", body);
        assertThat(said.get(0))
                .matches(
                        "SearchTest.coverage\\w+: 100 seeds, [\\d,]+ actions, \\d+ faults, 3 kinds of moment hit; never ran: reset");
        assertThat(said.get(1))
                .startsWith(said.get(0))
                .containsPattern("faults +jam \\d+; reset 0")
                .containsPattern("aimed at .*write \\d+");
    }
}
