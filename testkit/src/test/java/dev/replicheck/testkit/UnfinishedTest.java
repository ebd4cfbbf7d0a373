package dev.replicheck.testkit;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import dev.replicheck.testkit.Launches.Fixture;
import dev.replicheck.testkit.internal.explore.Trial;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A chain of calls that is begun and never run fails, and names its line. */
class UnfinishedTest extends Searches {
    private int line;

    @Test
    void aWaitWithNoCondition() {
        failsAtItsLine("await() waited for nothing", sim -> sim.await().atMost(here(ofSeconds(1))));
        failsAtItsLine("await() waited for nothing", sim -> sim.await(here("ore")));
    }

    @Test
    void aSettingWhoseResultIsThrownAway() {
        failsAtItsLine("await() waited for nothing", sim -> {
            SimAwait wait = sim.await();
            wait.during(here(ofSeconds(1)));
            wait.until(() -> true);
        });
    }

    @SimTest(seeds = 1)
    void oneWaitCanBeTheModelOfSeveral(Simulation sim) {
        SimAwait patient = sim.await().atMost(ofSeconds(60));

        patient.alias("first").until(() -> sim.now().toSeconds() >= 20);
        patient.until(() -> sim.now().toSeconds() >= 70);

        assertThat(sim.now()).isEqualTo(ofSeconds(70));
    }

    @Test
    void aWaitInACheck() {
        failsAtItsLine(
                "await() waited for nothing",
                sim -> sim.eventually("ore", () -> {
                    sim.await(here("ore"));
                }));
    }

    @Fixture
    static class TearsDown {
        @AfterEach
        void drain(Simulation sim) {
            sim.await("drained");
        }

        @SimTest(seeds = 1)
        void passes(Simulation sim) {}
    }

    @Test
    void aWaitAfterTheTest() {
        assertThat(Launches.of(selectClass(TearsDown.class), output, "")
                        .onlyFailure()
                        .thrown())
                .hasMessageContainingAll("await() waited for nothing", "TearsDown.drain");
    }

    @Fixture
    static class KeepsWaits {
        record Helper(SimAwait brief) {}

        SimAwait patient;
        Helper helper;

        @BeforeEach
        void setUp(Simulation sim) {
            patient = sim.await().atMost(ofSeconds(60));
            helper = new Helper(sim.await().atMost(ofSeconds(1)));
        }

        @SimTest(seeds = 1)
        void needsNone(Simulation sim) {}

        @SimTest(seeds = 1)
        void forgetsTheCondition(Simulation sim) {
            patient.alias("ore");
        }
    }

    @Test
    void aWaitInAFieldNeedNotBeUsedButWhatIsMadeFromItMust() {
        assertThat(Launches.of(selectClass(KeepsWaits.class), output, "")
                        .onlyFailure()
                        .thrown())
                .hasMessageContainingAll("await() waited for nothing", "KeepsWaits.forgetsTheCondition");
    }

    @Test
    void aWorkloadThatIsNeverRunOrIsAddedToTooLate() {
        failsAtItsLine("runFor() was never called", sim -> {
            sim.eventually("what the actions would have done", () -> false);
            sim.explore().action(here("put"), () -> {});
        });
        failsAtItsLine("runFor() was never called", sim -> {
            Explorer explorer = sim.explore().action("put", () -> {});
            explorer.runFor(ofSeconds(1));
            explorer.model(here("late"), () -> 1, () -> 2);
        });
    }

    @Test
    void aTimeInAPastedPlanWithNoStep() {
        failsAtItsLine("no step() follows", sim -> {
            sim.replay("1").at(here("1s"));
            sim.explore().action("put", () -> {}).runFor(ofSeconds(2));
        });
        failsAtItsLine("no step() follows", sim -> {
            Replay replay = sim.replay("1").at(here("1s"));
            replay.at("2s").step("put");
        });
        failsAtItsLine("no step() follows", sim -> sim.replay("1").at(here("1s")));
    }

    private <T> T here(T value) {
        line = new Throwable().getStackTrace()[1].getLineNumber();
        return value;
    }

    private void failsAtItsLine(String problem, Trial.Body body) {
        assertThat(finding("seed=1", body).error()).hasMessageContainingAll(problem, "UnfinishedTest.java:" + line);
    }
}
