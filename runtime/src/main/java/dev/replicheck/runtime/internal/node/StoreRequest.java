package dev.replicheck.runtime.internal.node;

import dev.replicheck.runtime.store.Store;
import java.time.Duration;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;

/** Repeats an operation on the store until one attempt succeeds. It waits longer after each that goes unanswered. */
public final class StoreRequest<T> {
    private static final long AFTER_FAILURE_NANOS = Duration.ofMillis(250).toNanos();
    private static final long FIRST_PATIENCE_NANOS = Duration.ofSeconds(2).toNanos();
    private static final long MAX_PATIENCE_NANOS = Duration.ofSeconds(32).toNanos();

    private final NodeLoop loop;
    private final String what;
    private final Function<Store, CompletionStage<T>> operation;
    private final Consumer<T> onSuccess;
    private final Alarm retry;
    private final long madeAt;
    private Consumer<Runnable> gate = Runnable::run;
    private long patienceNanos = FIRST_PATIENCE_NANOS;
    private int attempts;
    private boolean lateAnswersCount = true;
    private boolean hasFailed;
    private boolean isAtTheGate;
    private boolean answered;
    private boolean abandoned;

    public StoreRequest(
            NodeLoop loop, String what, Function<Store, CompletionStage<T>> operation, Consumer<T> onSuccess) {
        this.loop = loop;
        this.what = what;
        this.operation = operation;
        this.onSuccess = onSuccess;
        retry = new Alarm(loop, this::repeat);
        madeAt = loop.now();
    }

    /** Ignores the answers to all but the last attempt, for an operation whose repeat makes them out of date. */
    public StoreRequest<T> lastAnswerOnly() {
        lateAnswersCount = false;
        return this;
    }

    /** Hands each repeat to {@code holder}, which runs it when it sees fit. */
    public StoreRequest<T> repeatThrough(Consumer<Runnable> holder) {
        gate = holder;
        return this;
    }

    /** Returns whether the last attempt has ended with an error, so that the store no longer holds it. */
    public boolean hasFailed() {
        return hasFailed;
    }

    public void attempt() {
        if (loop.isHalted()) {
            return;
        }
        int attempt = ++attempts;
        hasFailed = false;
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

    private void repeat() {
        if (!hasFailed) {
            loop.storeWarnings().stalled(loop, what, loop.now() - madeAt);
        }
        isAtTheGate = true;
        gate.accept(() -> {
            isAtTheGate = false;
            if (!abandoned) {
                attempt();
            }
        });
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
            loop.storeWarnings().failed(loop, what, failure);
            hasFailed = true;
            patienceNanos = FIRST_PATIENCE_NANOS;
            retry.cancel();
            if (!isAtTheGate) {
                retry.set(AFTER_FAILURE_NANOS);
            }
        }
    }
}
