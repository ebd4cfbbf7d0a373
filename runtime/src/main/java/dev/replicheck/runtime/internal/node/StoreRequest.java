package dev.replicheck.runtime.internal.node;

import dev.replicheck.runtime.store.Store;
import java.time.Duration;
import java.util.concurrent.CompletionStage;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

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
    private @Nullable Attempt latest;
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
        Attempt attempt = new Attempt();
        latest = attempt;
        hasFailed = false;
        retry.set(patienceNanos);
        patienceNanos = Math.min(MAX_PATIENCE_NANOS, patienceNanos * 2);
        try {
            operation.apply(loop.environment().store()).handle(attempt);
        } catch (RuntimeException e) {
            attempt.failed(e);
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

    /** Takes one answer, on whichever thread the store gives it, and runs as the event that brings it to the node. */
    private final class Attempt implements BiFunction<T, @Nullable Throwable, Attempt>, Runnable {
        @SuppressWarnings("NullAway.Init")
        private T result;

        private @Nullable Throwable failure;

        @Override
        public Attempt apply(T given, @Nullable Throwable thrown) {
            result = given;
            failure = thrown;
            loop.environment().execute(() -> loop.event(this));
            return this;
        }

        @Override
        public void run() {
            if (failure != null) {
                failed(failure);
            } else if (!answered && (lateAnswersCount || this == latest)) {
                answered = true;
                abandon();
                onSuccess.accept(result);
            }
        }

        void failed(Throwable cause) {
            if (!abandoned && this == latest) {
                loop.storeWarnings().failed(loop, what, cause);
                hasFailed = true;
                patienceNanos = FIRST_PATIENCE_NANOS;
                retry.cancel();
                if (!isAtTheGate) {
                    retry.set(AFTER_FAILURE_NANOS);
                }
            }
        }
    }
}
