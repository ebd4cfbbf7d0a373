package dev.replicheck.testkit.internal.run;

import dev.replicheck.testkit.SimAwait;
import dev.replicheck.testkit.internal.plan.Times;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ConditionTimeoutException;
import org.awaitility.core.ThrowingRunnable;
import org.jspecify.annotations.Nullable;

/**
 * A wait whose clock is virtual and whose judge is Awaitility.
 *
 * <p>Each poll is a whole wait of Awaitility's, on this thread, that is stopped after one evaluation. So Awaitility
 * decides what counts as met, which exceptions are ignored and how the others are thrown. The last poll is given a
 * nanosecond, so that it runs out and Awaitility words the failure. Time advances between polls, outside Awaitility,
 * where nothing can swallow a broken invariant.
 */
public final class VirtualAwait implements SimAwait {
    private final Run run;
    private @Nullable String alias;
    private long most = 10 * Times.SECOND;
    private long least;
    private long hold;
    private long interval = 100 * Times.MILLISECOND;
    private long delay;
    private boolean ignoresExceptions;

    public VirtualAwait(Run run) {
        this.run = run;
        run.unfinished()
                .add(this, "await() waited for nothing, because neither until() nor untilAsserted() was called on it.");
    }

    @Override
    public SimAwait atMost(Duration timeout) {
        return with(next -> next.most = Times.nanos(timeout, "atMost"));
    }

    @Override
    public SimAwait atLeast(Duration minimum) {
        return with(next -> next.least = Times.nanos(minimum, "atLeast"));
    }

    @Override
    public SimAwait during(Duration span) {
        return with(next -> next.hold = Times.nanos(span, "during"));
    }

    @Override
    public SimAwait pollInterval(Duration gap) {
        return with(next -> next.interval = Times.positive(gap, "pollInterval"));
    }

    @Override
    public SimAwait pollDelay(Duration span) {
        return with(next -> next.delay = Times.nanos(span, "pollDelay"));
    }

    @Override
    public SimAwait alias(String name) {
        return with(next -> next.alias = name);
    }

    @Override
    public SimAwait ignoreExceptions() {
        return with(next -> next.ignoresExceptions = true);
    }

    @Override
    public void until(Callable<Boolean> condition) {
        await(awaitility -> awaitility.until(condition));
    }

    @Override
    public <T> T until(Callable<T> value, Predicate<? super T> test) {
        List<T> tested = new ArrayList<>(1);
        Predicate<T> remembering = it -> {
            tested.clear();
            tested.add(it);
            return test.test(it);
        };
        await(awaitility -> awaitility.until(value, remembering));
        return tested.get(0);
    }

    @Override
    public void untilAsserted(ThrowingRunnable assertion) {
        await(awaitility -> awaitility.untilAsserted(assertion));
    }

    private SimAwait with(Consumer<VirtualAwait> change) {
        run.unfinished().remove(this);
        VirtualAwait next = new VirtualAwait(run);
        next.alias = alias;
        next.most = most;
        next.least = least;
        next.hold = hold;
        next.interval = interval;
        next.delay = delay;
        next.ignoresExceptions = ignoresExceptions;
        try {
            change.accept(next);
        } catch (IllegalArgumentException refused) {
            run.unfinished().remove(next);
            throw refused;
        }
        return next;
    }

    private void await(Consumer<ConditionFactory> until) {
        run.unfinished().remove(this);
        if (Math.max(least, delay + hold) > most) {
            throw new IllegalArgumentException("atMost is " + words(most)
                    + ", which leaves no room for atLeast, or for pollDelay and during together.");
        }
        RunClock.Wait wait = run.clock().beginWait(most);
        long heldSince = -1;
        run.clock().advanceBy(delay);
        while (true) {
            long waited = wait.waited();
            Poll poll = new Poll(waited >= most);
            wait.poll(() -> poll.evaluate(until));
            heldSince = !poll.met ? -1 : heldSince < 0 ? waited : heldSince;
            if (poll.met && waited - heldSince >= hold) {
                if (waited < least) {
                    throw new ConditionTimeoutException("Condition was evaluated in " + words(waited)
                            + " which is earlier than expected minimum timeout " + words(least));
                }
                return;
            }
            if (poll.timeout != null) {
                throw poll.met ? didNotHold() : withVirtualTime(poll.timeout);
            }
            run.clock().advanceBy(Math.min(most - waited, interval));
        }
    }

    private ConditionTimeoutException didNotHold() {
        return new ConditionTimeoutException((alias == null ? "Condition" : "Condition with alias '" + alias + "'")
                + " was fulfilled but did not remain fulfilled for " + words(hold) + " within " + words(most) + ".");
    }

    private ConditionTimeoutException withVirtualTime(ConditionTimeoutException timeout) {
        String message = String.valueOf(timeout.getMessage());
        return new ConditionTimeoutException(
                message.replaceFirst(" within 1 nanoseconds?", " within " + words(most)), timeout.getCause());
    }

    /** Such as "1 minute 30 seconds". Awaitility keeps its own way to say that private. */
    private static String words(long nanos) {
        Duration span = Duration.ofNanos(nanos);
        long[] counts = {
            span.toDaysPart(),
            span.toHoursPart(),
            span.toMinutesPart(),
            span.toSecondsPart(),
            span.toMillisPart(),
            nanos < Times.MILLISECOND ? nanos : 0
        };
        String[] units = {"day", "hour", "minute", "second", "millisecond", "nanosecond"};
        StringJoiner text = new StringJoiner(" ").setEmptyValue("0 milliseconds");
        for (int i = 0; i < units.length; i++) {
            if (counts[i] > 0) {
                text.add(counts[i] + " " + units[i] + (counts[i] == 1 ? "" : "s"));
            }
        }
        return text.toString();
    }

    /** Stops Awaitility where it would sleep until its next poll. */
    private static final class NotYet extends RuntimeException {
        private static final long serialVersionUID = 1;

        NotYet() {
            super(null, null, false, false);
        }
    }

    /** One evaluation of the condition. */
    private final class Poll {
        private final boolean isLast;
        private boolean met;
        private boolean unmet;
        private @Nullable ConditionTimeoutException timeout;

        Poll(boolean isLast) {
            this.isLast = isLast;
        }

        void evaluate(Consumer<ConditionFactory> until) {
            ConditionFactory awaitility = Awaitility.await(alias)
                    .pollInSameThread()
                    .dontCatchUncaughtExceptions()
                    .pollDelay(Duration.ZERO)
                    .pollInterval((count, previous) -> afterUnmet())
                    .conditionEvaluationListener(evaluated -> met = evaluated.isSatisfied());
            awaitility = isLast ? awaitility.atMost(Duration.ofNanos(1)) : awaitility.forever();
            try {
                until.accept(ignoresExceptions ? awaitility.ignoreExceptions() : awaitility);
            } catch (NotYet notYet) {
                met = false;
            } catch (ConditionTimeoutException e) {
                if (!met && !unmet) {
                    // The condition's own.
                    throw e;
                }
                timeout = e;
            }
        }

        private Duration afterUnmet() {
            unmet = true;
            if (!isLast) {
                throw new NotYet();
            }
            return Duration.ZERO;
        }
    }
}
