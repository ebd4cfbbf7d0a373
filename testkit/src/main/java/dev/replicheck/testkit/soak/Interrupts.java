package dev.replicheck.testkit.soak;

import dev.replicheck.simnet.internal.OutsideSimulation;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Until it is closed, turns Ctrl-C or a CI job's termination into a request to stop, and holds the JVM meanwhile. */
@OutsideSimulation("a shutdown hook is a thread")
final class Interrupts implements AutoCloseable {
    private static final int PATIENCE_SECONDS = 10;

    private final CountDownLatch closed = new CountDownLatch(1);

    /** Runs this if the JVM is asked to end. */
    void onInterrupt(Runnable stop) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            stop.run();
            try {
                if (!closed.await(PATIENCE_SECONDS, TimeUnit.SECONDS)) {
                    System.err.println("The soak did not stop in time. What it had found is in its output folder.");
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }));
    }

    @Override
    public void close() {
        closed.countDown();
    }
}
