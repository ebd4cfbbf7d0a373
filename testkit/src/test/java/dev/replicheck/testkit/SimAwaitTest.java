package dev.replicheck.testkit;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ConditionTimeoutException;
import org.awaitility.core.ThrowingRunnable;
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
                .hasMessageEndingWith("was not fulfilled within 10 seconds.");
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
                        "Condition was evaluated in 1 second which is earlier than expected minimum timeout 2 seconds");
    }

    @SimTest(seeds = 1)
    void exceptionsEndTheWaitUnlessIgnored(Simulation sim) {
        Callable<Boolean> notYet = () -> 10 / sim.now().toSeconds() > 0;

        assertThatThrownBy(() -> sim.await().until(notYet)).isInstanceOf(ArithmeticException.class);
        sim.await().ignoreExceptions().until(notYet);
        assertThat(sim.now()).isEqualTo(ofSeconds(1));
    }

    @SimTest(seeds = 1)
    void aConditionThatIsNeverMetEndsAsInAwaitility(Simulation sim) {
        List<Callable<Boolean>> conditions = List.of(
                () -> false,
                () -> raise(new AssertionError("no ore.")),
                () -> raise(new IOException("no disk")),
                () -> raise(new IllegalStateException("no way")),
                () -> raise(new StackOverflowError()),
                () -> raise(new ConditionTimeoutException("an inner wait")));
        for (Callable<Boolean> condition : conditions) {
            for (String alias : new String[] {null, "ore"}) {
                for (boolean ignoring : new boolean[] {false, true}) {
                    SimAwait plain = sim.await(alias).atMost(ofMillis(2));
                    SimAwait ours = ignoring ? plain.ignoreExceptions() : plain;
                    ConditionFactory real = real(alias, ignoring).atMost(ofMillis(2));
                    ThrowingRunnable assertion =
                            () -> assertThat(condition.call()).isTrue();
                    Predicate<Boolean> test = it -> it;

                    endAlike(() -> ours.until(condition), () -> real.until(condition));
                    endAlike(() -> ours.until(condition, test), () -> real.until(condition, test));
                    endAlike(() -> ours.untilAsserted(assertion), () -> real.untilAsserted(assertion));
                }
            }
        }
    }

    @SimTest(seeds = 1)
    void whatIsIgnoredIsPolledAsOftenAsInAwaitility(Simulation sim) {
        int[] polls = {0};
        Callable<Integer> third = () -> switch (++polls[0] % 3) {
            case 1 -> raise(new AssertionError("not yet"));
            case 2 -> raise(new IOException("not yet"));
            default -> polls[0];
        };

        assertThat(real(null, true).forever().until(third, it -> true)).isEqualTo(3);
        assertThat(sim.await().ignoreExceptions().until(third, it -> true)).isEqualTo(6);
        assertThat(sim.now()).isEqualTo(ofMillis(200));
    }

    @SimTest(seeds = 1)
    void spansAreWordedAsInAwaitility(Simulation sim) {
        for (Duration span : List.of(ofMinutes(61), ofMillis(3_690_001), ofMinutes(3_000))) {
            Duration longer = span.plusDays(1);
            Throwable ours = catchThrowable(
                    () -> sim.await().atLeast(span).atMost(longer).until(() -> true));
            Throwable real = catchThrowable(
                    () -> real(null, false).atLeast(span).atMost(longer).until(() -> true));

            assertThat(ours).hasMessageEndingWith(real.getMessage().replaceFirst(".* which ", ""));
        }
    }

    @Test
    void aConditionThatThrowsIsAnOrdinaryFailure() {
        assertThat(report(sim -> sim.await().until(() -> raise(new IOException("no disk")))))
                .startsWith("IOException: no disk")
                .contains("Timeline:")
                .doesNotContain("wall clock");
    }

    @Test
    void aFailureThatTheConditionItselfLatchesIsNotIgnored() {
        assertThat(report(sim -> sim.await().ignoreExceptions().untilAsserted(() -> sim.runFor(ofSeconds(1)))))
                .contains("Time cannot advance inside");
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

    /** Polling on this thread, it evaluates at least once however slow the machine is. */
    private static ConditionFactory real(String alias, boolean ignoring) {
        ConditionFactory real = Awaitility.await(alias)
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(ofMillis(1));
        return ignoring ? real.ignoreExceptions() : real;
    }

    private static void endAlike(ThrowingCallable ours, ThrowingCallable real) {
        Throwable expected = catchThrowable(real);
        Throwable actual = catchThrowable(ours);
        assertThat(actual).hasToString(expected.toString());
        assertThat(String.valueOf(actual.getCause())).isEqualTo(String.valueOf(expected.getCause()));
    }

    @SuppressWarnings("TypeParameterUnusedInFormals")
    private static <T, E extends Throwable> T raise(E thrown) throws E {
        throw thrown;
    }
}
