package dev.replicheck.runtime.internal.link;

import dev.replicheck.runtime.internal.node.NodeLoop;
import org.jspecify.annotations.Nullable;

/**
 * Flushes the streams that an event has written to, once it has ended. The messages of one read count as one event, so
 * that what a gateway passes on of a worker's tick costs each client one packet and one system call.
 */
final class Flusher implements Runnable {
    private final NodeLoop loop;
    // The ends of a list through the streams themselves, in the order of their first writes.
    private @Nullable Outflow first;
    private @Nullable Outflow last;
    private boolean awaitsMore;
    private boolean due;

    Flusher(NodeLoop loop) {
        this.loop = loop;
    }

    void add(Outflow outflow) {
        if (last == null) {
            first = outflow;
        } else {
            last.nextToFlush = outflow;
        }
        last = outflow;
        if (!awaitsMore) {
            flushSoon();
        }
    }

    /** Waits for the further messages of a read, until {@link #endRead}. */
    void awaitMore() {
        awaitsMore = true;
    }

    void endRead() {
        if (awaitsMore) {
            awaitsMore = false;
            flushSoon();
        }
    }

    /** Flushes after the running event, even in the middle of a read. */
    void flushSoon() {
        if (!due && first != null) {
            due = true;
            loop.event(this);
        }
    }

    @Override
    public void run() {
        due = false;
        while (first != null) {
            Outflow outflow = first;
            first = outflow.nextToFlush;
            last = first == null ? null : last;
            outflow.nextToFlush = null;
            outflow.flush();
        }
    }
}
