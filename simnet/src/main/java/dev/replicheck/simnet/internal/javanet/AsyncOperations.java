package dev.replicheck.simnet.internal.javanet;

import dev.replicheck.simnet.internal.scheduler.Scheduler;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.CompletionHandler;
import java.nio.channels.InterruptedByTimeoutException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The operations that are under way on one asynchronous channel: at most one in each of its slots. */
final class AsyncOperations {
    /** One try at an operation. It gives null if the channel is not ready. */
    @FunctionalInterface
    interface Attempt<V> {
        @Nullable
        Done<V> run() throws IOException;
    }

    /** A result, which is null for a connect. */
    record Done<V>(@Nullable V value) {}

    private final AsyncGroup group;
    private final SelectableChannel channel;
    private final SelectionKey key;
    private final List<Slot> slots = new ArrayList<>();

    AsyncOperations(AsyncGroup group, SelectableChannel channel) throws IOException {
        this.group = group;
        this.channel = channel;
        key = group.add(this, channel);
    }

    /** A place for operations that wait for one kind of readiness. */
    Slot slot(int readiness, String abandonedMessage, Supplier<RuntimeException> busy) {
        Slot slot = new Slot(readiness, abandonedMessage, busy);
        slots.add(slot);
        return slot;
    }

    void retry() {
        slots.forEach(Slot::retry);
    }

    /** Fails the operations whose time is up, and says when the next one's will be. */
    long expire() {
        long next = Long.MAX_VALUE;
        for (Slot slot : slots) {
            if (slot.pending != null && slot.pending.deadline <= group.nanoTime()) {
                slot.abandoned = true;
                slot.fail(new InterruptedByTimeoutException());
            }
            next = slot.pending == null ? next : Math.min(next, slot.pending.deadline);
        }
        return next;
    }

    void close() throws IOException {
        channel.close();
        slots.forEach(slot -> slot.fail(new AsynchronousCloseException()));
        group.changed();
        group.remove(this);
    }

    final class Slot {
        private final int readiness;
        private final String abandonedMessage;
        private final Supplier<RuntimeException> busy;
        private @Nullable Operation<?> pending;

        /** After a time-out or a cancellation nobody knows how many bytes moved, so the slot takes no more. */
        private boolean abandoned;

        private Slot(int readiness, String abandonedMessage, Supplier<RuntimeException> busy) {
            this.readiness = readiness;
            this.abandonedMessage = abandonedMessage;
            this.busy = busy;
        }

        <V extends @Nullable Object> Future<V> start(Attempt<V> attempt) {
            return start(attempt, Long.MAX_VALUE);
        }

        /** Has the group's pool tell a handler how the operation ended. A time-out of 0 or less is none. */
        <V extends @Nullable Object, A> void start(
                Attempt<V> attempt,
                long timeout,
                TimeUnit unit,
                A attachment,
                CompletionHandler<V, ? super A> handler) {
            Objects.requireNonNull(handler, "'handler' is null");
            Operation<V> operation = start(
                    attempt, timeout > 0 ? Scheduler.plus(group.nanoTime(), unit.toNanos(timeout)) : Long.MAX_VALUE);
            operation.whenEnded(() -> group.execute(() -> {
                if (operation.failure == null) {
                    handler.completed(operation.join(), attachment);
                } else {
                    handler.failed(operation.failure, attachment);
                }
            }));
        }

        private <V extends @Nullable Object> Operation<V> start(Attempt<V> attempt, long deadline) {
            if (channel.isOpen() && abandoned) {
                throw new IllegalStateException(abandonedMessage);
            } else if (pending != null) {
                throw busy.get();
            }
            Operation<V> operation = new Operation<>(this, attempt, deadline);
            pending = operation;
            try {
                retry();
            } catch (RuntimeException misuse) {
                pending = null;
                throw misuse;
            }
            if (pending != null && key.isValid()) {
                key.interestOpsOr(readiness);
                group.changed();
            }
            return operation;
        }

        private void retry() {
            try {
                if (pending != null) {
                    pending.attempt();
                }
            } catch (IOException e) {
                fail(e);
            }
        }

        void fail(IOException cause) {
            Operation<?> operation = pending;
            if (operation != null) {
                vacate();
                operation.fail(cause);
            }
        }

        private void vacate() {
            pending = null;
            if (key.isValid()) {
                key.interestOpsAnd(~readiness);
            }
        }
    }

    private final class Operation<V extends @Nullable Object> extends CompletableFuture<V> {
        private final Slot slot;
        private final Attempt<V> attempt;
        private final long deadline;
        private @Nullable IOException failure;
        private Runnable ended = () -> {};

        private Operation(Slot slot, Attempt<V> attempt, long deadline) {
            this.slot = slot;
            this.attempt = attempt;
            this.deadline = deadline;
        }

        private void attempt() throws IOException {
            Done<V> done = attempt.run();
            if (done != null) {
                slot.vacate();
                complete(done.value);
                ended.run();
            }
        }

        private void fail(IOException cause) {
            failure = cause;
            completeExceptionally(cause);
            ended.run();
        }

        private void whenEnded(Runnable action) {
            if (isDone()) {
                action.run();
            } else {
                ended = action;
            }
        }

        @Override
        public boolean cancel(boolean closeChannel) {
            if (isDone()) {
                return false;
            }
            slot.abandoned = true;
            slot.vacate();
            super.cancel(closeChannel);
            try {
                if (closeChannel) {
                    close();
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return true;
        }
    }
}
