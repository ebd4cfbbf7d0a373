package dev.replicheck.runtime.internal.save;

import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.node.StoreRequest;
import dev.replicheck.runtime.internal.record.StoreStamp;
import dev.replicheck.runtime.store.RecordVersion;
import java.util.ArrayList;
import java.util.List;

/**
 * Holds back the repeats of saves until the store is seen to work.
 *
 * <p>A save with no answer may be lost, or may only wait in a queue, which a repeat would make longer. So an empty save goes
 * after it, one for the whole worker. It is older than the coordinator's stamp, so it changes nothing. Once that is
 * answered, a save before it that still has no answer is worth repeating.
 */
final class RetryGate {
    private static final RecordVersion OLDEST = new RecordVersion(0, 0, 0);

    private final NodeLoop loop;
    private final List<Runnable> next = new ArrayList<>();
    private boolean isOut;

    RetryGate(NodeLoop loop) {
        this.loop = loop;
    }

    /** Runs a task once the store has answered an operation that began after this call. */
    void whenAnswered(Runnable task) {
        next.add(task);
        if (!isOut) {
            send();
        }
    }

    private void send() {
        List<Runnable> tasks = List.copyOf(next);
        next.clear();
        isOut = true;
        new StoreRequest<RecordVersion>(
                        loop,
                        "save its entities",
                        store -> store.save(StoreStamp.ID, OLDEST, null),
                        stored -> onAnswered(tasks))
                .attempt();
    }

    private void onAnswered(List<Runnable> tasks) {
        isOut = false;
        if (!next.isEmpty()) {
            send();
        }
        tasks.forEach(Runnable::run);
    }
}
