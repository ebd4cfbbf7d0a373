package dev.replicheck.testkit.internal.run;

import dev.replicheck.testkit.SimAwait;
import dev.replicheck.testkit.internal.plan.Times;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ConditionTimeoutException;
import org.awaitility.core.ThrowingRunnable;
import org.jspecify.annotations.Nullable;

/** Polls on virtual time, and leaves to Awaitility the words for a condition that was not met. */
public record VirtualAwait(
        Run run, @Nullable String name, long most, long least, long hold, long interval, long delay, boolean lenient)
        implements SimAwait {
    public VirtualAwait(Run run) {
        this(run, null, 10 * Times.SECOND, 0, 0, 100 * Times.MILLISECOND, 0, false);
    }

    @Override
    public SimAwait atMost(Duration timeout) {
        return new VirtualAwait(run, name, Times.nanos(timeout, "atMost"), least, hold, interval, delay, lenient);
    }

    @Override
    public SimAwait atLeast(Duration minimum) {
        return new VirtualAwait(run, name, most, Times.nanos(minimum, "atLeast"), hold, interval, delay, lenient);
    }

    @Override
    public SimAwait during(Duration span) {
        return new VirtualAwait(run, name, most, least, Times.nanos(span, "during"), interval, delay, lenient);
    }

    @Override
    public SimAwait pollInterval(Duration gap) {
        return new VirtualAwait(run, name, most, least, hold, Times.positive(gap, "pollInterval"), delay, lenient);
    }

    @Override
    public SimAwait pollDelay(Duration span) {
        return new VirtualAwait(run, name, most, least, hold, interval, Times.nanos(span, "pollDelay"), lenient);
    }

    @Override
    public SimAwait alias(String alias) {
        return new VirtualAwait(run, alias, most, least, hold, interval, delay, lenient);
    }

    @Override
    public SimAwait ignoreExceptions() {
        return new VirtualAwait(run, name, most, least, hold, interval, delay, true);
    }

    @Override
    public void until(Callable<Boolean> condition) {
        poll(condition, false, awaitility -> awaitility.until(condition));
    }

    @Override
    public <T> T until(Callable<T> value, Predicate<? super T> test) {
        List<T> last = new ArrayList<>();
        Callable<Boolean> condition = () -> {
            last.clear();
            last.add(value.call());
            return test.test(last.get(0));
        };
        poll(condition, false, awaitility -> awaitility.until(value, test));
        return last.get(0);
    }

    @Override
    public void untilAsserted(ThrowingRunnable assertion) {
        Callable<Boolean> condition = () -> {
            try {
                assertion.run();
                return true;
            } catch (Exception | Error e) {
                throw e;
            } catch (Throwable e) {
                throw new IllegalStateException(e);
            }
        };
        poll(condition, true, awaitility -> awaitility.untilAsserted(assertion));
    }

    private void poll(Callable<Boolean> condition, boolean asserting, Consumer<ConditionFactory> inAwaitility) {
        if (Math.max(least, delay + hold) > most) {
            throw new IllegalArgumentException("atMost is " + words(most)
                    + ", which leaves no room for atLeast, or for pollDelay and during together.");
        }
        long start = run.world().now();
        long heldSince = -1;
        run.advanceTo(start + delay);
        while (true) {
            Poll poll = new Poll(condition, asserting);
            run.world().withoutAdvancing(poll::evaluate);
            run.world().throwIfFailed();
            long waited = run.world().now() - start;
            heldSince = !poll.met ? -1 : heldSince < 0 ? waited : heldSince;
            if (poll.met && waited - heldSince >= hold) {
                if (waited < least) {
                    throw new ConditionTimeoutException("Condition was evaluated in " + words(waited)
                            + " which is earlier than expected minimum timeout " + words(least));
                }
                return;
            }
            if (waited >= most) {
                String problem = poll.met ? "Condition did not hold for " + words(hold) : poll.describe(inAwaitility);
                throw new ConditionTimeoutException(
                        name == null
                                ? problem + " within " + words(most) + "."
                                : "Condition with alias '" + name + "' didn't complete within " + words(most)
                                        + " because " + Character.toLowerCase(problem.charAt(0)) + problem.substring(1)
                                        + ".",
                        poll.thrown);
            }
            run.advanceTo(start + Math.min(most, waited + interval));
        }
    }

    private static String words(long nanos) {
        long minute = 60 * Times.SECOND;
        if (nanos > 0 && nanos % Times.SECOND == 0) {
            return nanos % minute == 0 ? nanos / minute + " minutes" : nanos / Times.SECOND + " seconds";
        }
        return nanos % Times.MILLISECOND == 0 ? nanos / Times.MILLISECOND + " milliseconds" : nanos + " nanoseconds";
    }

    /** One evaluation of the condition. */
    private final class Poll {
        private final Callable<Boolean> condition;
        private final boolean asserting;
        private boolean met;
        private @Nullable Throwable thrown;

        Poll(Callable<Boolean> condition, boolean asserting) {
            this.condition = condition;
            this.asserting = asserting;
        }

        void evaluate() {
            try {
                met = condition.call();
            } catch (AssertionError e) {
                if (!asserting) {
                    throw e;
                }
                thrown = e;
            } catch (Exception e) {
                if (!lenient) {
                    throw e instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(e);
                }
                thrown = e;
            }
        }

        /** Has Awaitility evaluate the condition once more, on this thread, and stops it as soon as it has words. */
        String describe(Consumer<ConditionFactory> inAwaitility) {
            if (thrown instanceof Exception) {
                return "Condition kept throwing " + thrown;
            }
            try {
                inAwaitility.accept(Awaitility.await()
                        .pollInSameThread()
                        .dontCatchUncaughtExceptions()
                        .ignoreNoExceptions()
                        .pollDelay(Duration.ZERO)
                        .forever()
                        .conditionEvaluationListener(evaluated -> {
                            throw new ConditionTimeoutException(evaluated.getDescription());
                        }));
            } catch (ConditionTimeoutException described) {
                return String.valueOf(described.getMessage());
            }
            return "Condition was not fulfilled";
        }
    }
}
