package dev.replicheck.runtime.internal.link;

import dev.replicheck.runtime.internal.node.ByteStream;
import dev.replicheck.runtime.internal.node.NodeLoop;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** The sending half of a stream: what has been written, how much of it waits, and how far the peer says it has read. */
final class Outflow implements Runnable {
    private static final int CONGESTED_BYTES = 256 << 10;

    private final NodeLoop loop;
    private final ByteStream stream;
    private final Window window = new Window();
    // Frames that wait here, not in the stream, so that heartbeats can pass them.
    private @Nullable ArrayDeque<byte[]> backlog;
    private long written;
    private long acknowledged;
    private long acknowledgedAt;
    // The size of the frame that filled the stream, if that was a large one.
    private int largeFrameBytes;
    private boolean flushDue;
    private boolean closed;

    Outflow(NodeLoop loop, ByteStream stream) {
        this.loop = loop;
        this.stream = stream;
    }

    void letHeartbeatsOvertake() {
        backlog = new ArrayDeque<>();
    }

    void write(byte[] frame, boolean heartbeat) {
        if (backlog != null && !heartbeat && !closed && !(backlog.isEmpty() && stream.isWritable())) {
            backlog.add(frame);
        } else {
            writeNow(frame);
        }
    }

    void onWritable() {
        while (backlog != null && !backlog.isEmpty() && stream.isWritable()) {
            writeNow(backlog.remove());
        }
    }

    // A large state is no sign of a slow reader. Nor are the changes behind it, while they cost less than sending it
    // again.
    boolean isCongested() {
        return !stream.isWritable() && stream.bytesBeforeWritable() > CONGESTED_BYTES + 2L * largeFrameBytes;
    }

    /** Takes the peer's word of how much it has read, and returns whether that is more than before. */
    boolean acknowledge(long bytes) {
        if (Math.min(bytes, written) <= acknowledged) {
            return false;
        }
        long before = acknowledged;
        acknowledged = Math.min(bytes, written);
        window.onReceipt(acknowledged - before, written - acknowledged, !stream.isWritable());
        acknowledgedAt = loop.now();
        return true;
    }

    boolean hasRoom() {
        return stream.isWritable() && window.admits(written - acknowledged);
    }

    boolean isPaced() {
        return !window.isOpen();
    }

    long written() {
        return written;
    }

    long acknowledged() {
        return acknowledged;
    }

    long acknowledgedAt() {
        return acknowledgedAt;
    }

    void close() {
        closed = true;
        stream.flush();
        stream.close();
    }

    private void writeNow(byte[] frame) {
        if (closed) {
            return;
        }
        if (stream.isWritable()) {
            largeFrameBytes = frame.length > Inflow.LARGE_FRAME_BYTES ? frame.length : 0;
        }
        written += frame.length;
        stream.write(frame);
        if (!flushDue) {
            flushDue = true;
            loop.event(this);
        }
    }

    /** Flushes, once the event that wrote has ended. */
    @Override
    public void run() {
        flushDue = false;
        if (!closed) {
            stream.flush();
        }
    }
}
