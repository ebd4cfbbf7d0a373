package dev.replicheck.runtime.socket;

import dev.replicheck.runtime.WorkerNode;
import dev.replicheck.runtime.internal.worker.Worker;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A running worker. Its entities belong to its thread: touch them only inside {@link #run} or {@link #call}. */
public final class SocketWorker extends SocketServer {
    private final NodeThread<Worker> thread;

    SocketWorker(NodeThread<Worker> thread) {
        super(thread);
        this.thread = thread;
    }

    /** Runs code on the worker's thread and waits for it. What it throws reaches the caller. */
    public void run(Consumer<? super WorkerNode> code) {
        thread.run(() -> code.accept(thread.node().node()));
    }

    /** As {@link #run}, and returns the code's result. */
    public <T extends @Nullable Object> T call(Function<? super WorkerNode, T> code) {
        return thread.call(() -> code.apply(thread.node().node()));
    }

    /** Starts to hand every entity to other workers, with nothing lost, and then to stop. See {@link #awaitStop}. */
    public void drain() {
        thread.tell(thread.node()::drain);
    }

    /**
     * Starts a clean stop, which needs no other worker: persistent entities are saved, to be restored elsewhere or at
     * the next start, and the rest despawn. See {@link #awaitStop}.
     */
    public void stop() {
        thread.tell(thread.node()::stop);
    }
}
