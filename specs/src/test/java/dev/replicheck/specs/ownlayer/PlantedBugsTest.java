package dev.replicheck.specs.ownlayer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

/** Runs the scoreboard's one spec against each planted bug, and reads the report that a user would get. */
class PlantedBugsTest {
    private static final String LAUNCHED = "ownlayer.launched";
    private static final Pattern SHRUNK = Pattern.compile("shrunk from (\\d+) steps to (\\d+)");

    @TempDir
    Path output;

    @Test
    void aGapBetweenSnapshotAndSubscriptionIsFoundAndShrunk() {
        assertThat(shrunkReportOf("gap")).containsPattern("^I[12] ").contains("The story of");
    }

    @Test
    void aStaleDeltaAfterAReconnectIsFoundAndShrunk() {
        assertThat(shrunkReportOf("staleDelta"))
                .startsWith("I1 (published states)")
                .contains("went back from");
    }

    @Test
    void twoWritersAreFoundAndShrunk() {
        assertThat(shrunkReportOf("twoWriters")).containsPattern("^I[45] ");
    }

    private String shrunkReportOf(String spec) {
        SummaryGeneratingListener listener = new SummaryGeneratingListener();
        LauncherFactory.create()
                .execute(
                        LauncherDiscoveryRequestBuilder.request()
                                .selectors(DiscoverySelectors.selectMethod(Planted.class, spec, Simulation.class))
                                .enableImplicitConfigurationParameters(false)
                                .configurationParameter(LAUNCHED, "true")
                                .configurationParameter("replicheck.output", output.toString())
                                .build(),
                        listener);

        assertThat(listener.getSummary().getFailures()).hasSize(1);
        String report = listener.getSummary()
                .getFailures()
                .get(0)
                .getException()
                .getMessage()
                .strip();
        Matcher shrunk = SHRUNK.matcher(report);
        assertThat(shrunk.find()).as(report).isTrue();
        assertThat(Integer.parseInt(shrunk.group(2))).as(report).isLessThanOrEqualTo(4);
        return report;
    }

    @EnabledIf(value = "launched", disabledReason = "These fail on purpose, so only the enclosing test runs them")
    static class Planted {
        static boolean launched(ExtensionContext context) {
            return context.getConfigurationParameter(LAUNCHED).isPresent();
        }

        @SimTest
        void gap(Simulation sim) {
            ScoreboardTest.play(sim, Bug.GAP_AFTER_SNAPSHOT);
        }

        @SimTest
        void staleDelta(Simulation sim) {
            ScoreboardTest.play(sim, Bug.STALE_DELTA);
        }

        @SimTest
        void twoWriters(Simulation sim) {
            ScoreboardTest.play(sim, Bug.TWO_WRITERS);
        }
    }
}
