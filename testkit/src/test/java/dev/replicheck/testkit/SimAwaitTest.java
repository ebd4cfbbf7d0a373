package dev.replicheck.testkit;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.Callable;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionTimeoutException;
import org.junit.jupiter.api.Test;

class SimAwaitTest extends Searches {
    @SimTest(seeds = 1)
    void minutesOfWaitingPassOnTheVirtualClock(Simulation sim) {
        int[] beats = {0};
        sim.host("a").every(ofMinutes(1), () -> beats[0]++);

        sim.await()
                .atMost(ofMinutes(5))
                .pollInterval(ofSeconds(1))
                .untilAsserted(() -> assertThat(beats[0]).isEqualTo(4));
        assertThat(sim.now()).isEqualTo(ofMinutes(4));
        assertThat(sim.await().atMost(ofMinutes(1)).until(() -> beats[0], it -> it > 4))
                .isEqualTo(5);
    }

    @SimTest(seeds = 1)
    void aTimeOutHasAwaitilitysExceptionAndWords(Simulation sim) {
        assertThatThrownBy(() -> sim.await("ore arrives")
                        .atMost(ofMinutes(5))
                        .pollInterval(ofSeconds(7))
                        .untilAsserted(() -> assertThat(1).isEqualTo(2)))
                .isInstanceOf(ConditionTimeoutException.class)
                .hasMessageStartingWith(
                        "Condition with alias 'ore arrives' didn't complete within 5 minutes because assertion condition")
                .hasMessageContaining("expected: 2")
                .hasCauseInstanceOf(AssertionError.class);
        assertThat(sim.now()).isEqualTo(ofMinutes(5));
        assertThatThrownBy(() -> sim.await().until(() -> false))
                .hasMessageEndingWith("returned false within 10 seconds.");
    }

    @SimTest(seeds = 1)
    void duringStartsAgainAfterALapse(Simulation sim) {
        sim.await()
                .pollInterval(ofMillis(10))
                .during(ofSeconds(2))
                .until(() -> !sim.now().equals(ofSeconds(1)));

        assertThat(sim.now()).isEqualTo(ofMillis(3010));
    }

    @SimTest(seeds = 1)
    void atLeastRefusesAnEarlySuccess(Simulation sim) {
        assertThatThrownBy(() -> sim.await()
                        .pollDelay(ofSeconds(1))
                        .atLeast(ofSeconds(2))
                        .until(() -> true))
                .isInstanceOf(ConditionTimeoutException.class)
                .hasMessage(
                        "Condition was evaluated in 1 seconds which is earlier than expected minimum timeout 2 seconds");
    }

    @SimTest(seeds = 1)
    void exceptionsEndTheWaitUnlessIgnored(Simulation sim) {
        Callable<Boolean> notYet = () -> 10 / sim.now().toSeconds() > 0;

        assertThatThrownBy(() -> sim.await().until(notYet)).isInstanceOf(ArithmeticException.class);
        sim.await().ignoreExceptions().until(notYet);
        assertThat(sim.now()).isEqualTo(ofSeconds(1));
    }

    @Test
    void aBrokenCheckIsNotSwallowedByTheWait() {
        assertThat(report(sim -> {
                    sim.host("a").every(ofSeconds(1), () -> {});
                    sim.always("young", () -> assertThat(sim.now()).isLessThan(ofSeconds(3)));
                    sim.await()
                            .ignoreExceptions()
                            .untilAsserted(() -> assertThat(false).isTrue());
                }))
                .startsWith("young: ");
    }

    @Test
    void plainAwaitilityFailsOnceWithTheFix() {
        int[] runs = {0};

        String report = report(sim -> {
            runs[0]++;
            Awaitility.await().pollInterval(ofMillis(1)).atMost(ofMillis(20)).until(() -> false);
        });

        assertThat(report).contains("Use sim.await()");
        assertThat(runs[0]).isEqualTo(1);
        assertThat(report(sim -> {
                    sim.host("a");
                    Awaitility.await()
                            .pollInterval(ofMillis(1))
                            .until(() -> sim.now().isNegative());
                }))
                .contains("touched from the thread", "Use sim.await()");
    }
}
