package dev.replicheck.runtime.internal.node;

import dev.replicheck.runtime.store.Store;
import java.time.Duration;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Repeats an operation on the store until one attempt succeeds. It waits longer after each that goes unanswered. */
public final class StoreRequest<T> {
    private static final Logger LOG = LoggerFactory.getLogger(StoreRequest.class);
    private static final long AFTER_FAILURE_NANOS = Duration.ofMillis(250).toNanos();
    private static final long FIRST_PATIENCE_NANOS = Duration.ofSeconds(2).toNanos();
    private static final long MAX_PATIENCE_NANOS = Duration.ofSeconds(32).toNanos();

    private final NodeLoop loop;
    private final String what;
    private final Function<Store, CompletionStage<T>> operation;
    private final Consumer<T> onSuccess;
    private final Alarm retry;
    private long patienceNanos = FIRST_PATIENCE_NANOS;
    private int attempts;
    private boolean lateAnswersCount = true;
    private boolean answered;
    private boolean abandoned;

    public StoreRequest(
            NodeLoop loop, String what, Function<Store, CompletionStage<T>> operation, Consumer<T> onSuccess) {
        this.loop = loop;
        this.what = what;
        this.operation = operation;
        this.onSuccess = onSuccess;
        retry = new Alarm(loop, this::attempt);
    }

    /** Ignores the answers to all but the last attempt, for an operation whose repeat makes them out of date. */
    public StoreRequest<T> lastAnswerOnly() {
        lateAnswersCount = false;
        return this;
    }

    public void attempt() {
        if (loop.isHalted()) {
            return;
        }
        int attempt = ++attempts;
        retry.set(patienceNanos);
        patienceNanos = Math.min(MAX_PATIENCE_NANOS, patienceNanos * 2);
        try {
            operation
                    .apply(loop.environment().store())
                    .whenComplete((result, failure) -> loop.environment()
                            .execute(() -> loop.event(() -> {
                                if (failure != null) {
                                    failed(attempt, failure);
                                } else if (lateAnswersCount || attempt == attempts) {
                                    succeeded(result);
                                }
                            })));
        } catch (RuntimeException e) {
            failed(attempt, e);
        }
    }

    /** Makes no more attempts. One that is under way may still succeed. */
    public void abandon() {
        abandoned = true;
        retry.cancel();
    }

    private void succeeded(T result) {
        if (!answered) {
            answered = true;
            abandon();
            onSuccess.accept(result);
        }
    }

    private void failed(int attempt, Throwable failure) {
        if (!abandoned && attempt == attempts) {
            if (attempt == 1) {
                LOG.warn("{} could not {}, and keeps trying: {}", loop.name(), what, failure.toString());
            }
            patienceNanos = FIRST_PATIENCE_NANOS;
            retry.cancel();
            retry.set(AFTER_FAILURE_NANOS);
        }
    }
}
