package dev.replicheck.testkit;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import org.awaitility.core.ThrowingRunnable;

/**
 * Awaitility's methods on virtual time. The simulation advances between polls, never inside the condition. A wait that
 * runs out throws Awaitility's {@link org.awaitility.core.ConditionTimeoutException}. Immutable.
 *
 * <p>Awaitility itself judges each poll. A wait that is never given a condition fails the test.
 */
public interface SimAwait {
    /** Sets the longest wait. The default is 10 seconds. */
    SimAwait atMost(Duration timeout);

    /** Fails if the condition is met sooner than this. */
    SimAwait atLeast(Duration minimum);

    /** Requires the condition to hold at every poll for this long. */
    SimAwait during(Duration hold);

    /** Sets the time between polls. The default is 100 ms. */
    SimAwait pollInterval(Duration interval);

    /** Sets the time before the first poll. The default is none. */
    SimAwait pollDelay(Duration delay);

    /** Names the wait in its failure. */
    SimAwait alias(String alias);

    /** Treats whatever the condition throws, failed assertions too, as "not yet". A broken invariant still ends the run. */
    SimAwait ignoreExceptions();

    /** Waits until the condition is true. */
    void until(Callable<Boolean> condition);

    /** Waits until a value passes a test, and returns it. */
    <T> T until(Callable<T> value, Predicate<? super T> test);

    /** Waits until the assertion no longer throws an {@link AssertionError}. */
    void untilAsserted(ThrowingRunnable assertion);
}
