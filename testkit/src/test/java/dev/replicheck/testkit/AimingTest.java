package dev.replicheck.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.replicheck.testkit.internal.explore.Outcome;
import dev.replicheck.testkit.internal.explore.RunSpec;
import dev.replicheck.testkit.internal.explore.Trial;
import dev.replicheck.testkit.internal.plan.Plan;
import dev.replicheck.testkit.internal.plan.PlannedStep;
import dev.replicheck.testkit.internal.run.Coverage;
import dev.replicheck.testkit.internal.run.Settings;
import dev.replicheck.testkit.internal.search.Finding;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Counts seeds and never time, so its result is the same on every machine. */
class AimingTest extends Searches {
    private static final int SEEDS = 150;

    private record Score(Map<Outline.Race, Integer> seedsThatHit, long faults) {}

    private Score score(String strategy) {
        Map<Outline.Race, Integer> seedsThatHit = new EnumMap<>(Outline.Race.class);
        Settings settings = Settings.DEFAULTS.with(Settings.SEARCH, strategy);
        long faults = 0;
        for (int seed = 0; seed < SEEDS; seed++) {
            Set<Outline.Race> hit = EnumSet.noneOf(Outline.Race.class);
            Outcome outcome =
                    new Trial(RunSpec.generating(Plan.of(seed)), settings).run(sim -> Outline.explore(sim, hit::add));
            hit.forEach(race -> seedsThatHit.merge(race, 1, Integer::sum));
            faults += outcome.coverage().total(Coverage.Kind.FAULT);
        }
        return new Score(seedsThatHit, faults);
    }

    private static int total(Score score) {
        return score.seedsThatHit().values().stream()
                .mapToInt(Integer::intValue)
                .sum();
    }

    @Test
    void aimingLinesUpTenTimesAsManyRacesWithAsManyFaults() {
        Score aimed = score("aimed");
        Score uniform = score("uniform");

        assertThat(total(aimed)).isGreaterThanOrEqualTo(10 * Math.max(1, total(uniform)));
        assertThat(aimed.seedsThatHit()).hasSizeGreaterThanOrEqualTo(3);
        assertThat(aimed.faults()).isCloseTo(uniform.faults(), withinPercentage(10));
    }

    /** In each of these series, a further step makes a moment come that a later one is aimed at. */
    @ParameterizedTest
    @ValueSource(strings = {"", "series=3", "series=19"})
    void aRaceOfThreeStepsShrinksToThem(String series) {
        Finding finding = finding(
                ("seeds=1000 " + series).strip(),
                sim -> Outline.explore(
                        sim, race -> assertThat(race).isNotEqualTo(Outline.Race.RESET_AT_CLAIM_OF_UNSENT_WRITE)));

        assertThat(finding.plan().steps()).extracting(PlannedStep::name).containsExactly("write", "move", "reset");
    }
}
