package dev.replicheck.ci.zoo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.specs.zoo.ZooBug;
import dev.replicheck.testkit.internal.run.Settings;
import dev.replicheck.testkit.internal.search.Finding;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class DeepBugsTest {
    @ParameterizedTest
    @MethodSource("dev.replicheck.specs.zoo.deep.DeepBugs#all")
    void guidedSearchFindsItAsAPlanThatShrinksToWithinAStepOfItsShortest(ZooBug bug, @TempDir Path output) {
        Finding finding = Hunt.investigate(bug, false, 1, 3 * Hunt.CAP, output).orElseThrow();

        ZooTest.assertIsShrunk(bug, finding, Bugs.runShortestPlan(bug, false));
        assertThat(Hunt.of(bug, true, Settings.Strategy.GUIDED, 1, 30).failed()).isNull();
    }
}
