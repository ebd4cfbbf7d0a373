package dev.replicheck.runtime.socket;

import dev.replicheck.runtime.internal.OutsideSimulation;
import dev.replicheck.runtime.internal.link.RunningNode;
import dev.replicheck.runtime.internal.socket.SocketEnvironment;
import dev.replicheck.runtime.internal.wire.Address;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A node with the thread that it runs on, as other threads reach it. */
@OutsideSimulation("Other threads wait here for a real one")
final class NodeThread<N extends RunningNode> {
    private static final long POLL_MILLIS = 5;

    private final SocketEnvironment environment;
    private final EventLoop loop;
    private final N node;

    /** Makes the node and starts it. If that fails, the environment is closed. */
    NodeThread(SocketEnvironment environment, Supplier<N> maker) {
        this.environment = environment;
        loop = environment.loop();
        node = ask(() -> {
            try {
                N made = maker.get();
                made.start();
                return made;
            } catch (RuntimeException | Error e) {
                environment.close();
                throw e;
            }
        });
    }

    N node() {
        return node;
    }

    String name() {
        return environment.name();
    }

    Address address() {
        return environment.address();
    }

    /** Runs code as one of the node's events, and throws what it throws. */
    void run(Runnable code) {
        ask(() -> {
            if (node.isHalted()) {
                throw stopped();
            }
            node.run(code);
            return node;
        });
    }

    <T extends @Nullable Object> T call(Supplier<T> code) {
        List<T> result = new ArrayList<>(1);
        run(() -> result.add(code.get()));
        return result.get(0);
    }

    /** Asks the node to do something soon, unless it has halted by then. */
    void tell(Runnable request) {
        environment.execute(() -> {
            if (!node.isHalted()) {
                request.run();
            }
        });
    }

    /** Waits until a condition, asked on the node's thread, holds; and says whether it came to that. */
    boolean await(BooleanSupplier condition, Duration limit) {
        requireOtherThread();
        long start = System.nanoTime();
        while (!call(condition::getAsBoolean)) {
            if (Duration.ofNanos(System.nanoTime() - start).compareTo(limit) >= 0) {
                return false;
            }
            awaitEnd(Duration.ofMillis(POLL_MILLIS));
        }
        return true;
    }

    /** Waits until the thread has ended, and says whether it has. */
    boolean awaitEnd(Duration limit) {
        requireOtherThread();
        try {
            return loop.awaitTermination(TimeUnit.NANOSECONDS.convert(limit), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            throw interrupted(e);
        }
    }

    /** Runs {@code halt} on the node's thread, and from any other waits until the port is free. */
    void end(Runnable halt) {
        tell(halt);
        if (!loop.inEventLoop()) {
            loop.terminationFuture().awaitUninterruptibly();
        }
    }

    private <T extends @Nullable Object> T ask(Supplier<T> question) {
        if (loop.inEventLoop()) {
            return question.get();
        }
        try {
            return loop.submit(question::get).get();
        } catch (RejectedExecutionException e) {
            throw stopped();
        } catch (InterruptedException e) {
            throw interrupted(e);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException thrown ? thrown : new IllegalStateException(e.getCause());
        }
    }

    private void requireOtherThread() {
        if (loop.inEventLoop()) {
            throw new IllegalStateException("The thread of " + name() + " cannot wait for its own node");
        }
    }

    private IllegalStateException stopped() {
        return new IllegalStateException(name() + " has stopped");
    }

    private IllegalStateException interrupted(InterruptedException cause) {
        Thread.currentThread().interrupt();
        return new IllegalStateException("Interrupted while waiting for " + name(), cause);
    }
}
