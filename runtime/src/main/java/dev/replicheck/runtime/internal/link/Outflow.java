package dev.replicheck.runtime.internal.link;

import dev.replicheck.runtime.internal.node.ByteStream;
import dev.replicheck.runtime.internal.node.NodeLoop;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** The sending half of a stream: what has been written, how much of it waits, and how far the peer says it has read. */
final class Outflow {
    private static final int CONGESTED_BYTES = 256 << 10;

    // So little may wait for a flush that it never makes a stream look full.
    private static final int MAX_UNFLUSHED_BYTES = 16 << 10;
    private static final int OVERHEAD_PER_FRAME_BYTES = 128;

    @Nullable
    Outflow nextToFlush;

    private final NodeLoop loop;
    private final Flusher flusher;
    private final ByteStream stream;
    private final Window window = new Window();
    // Frames that wait here, not in the stream, so that heartbeats can pass them.
    private @Nullable ArrayDeque<byte[]> backlog;
    private long written;
    private long acknowledged;
    private long acknowledgedAt;
    // The size of the frame that filled the stream, if that was a large one.
    private int largeFrameBytes;
    private long unflushedBytes;
    private boolean closed;

    Outflow(NodeLoop loop, Flusher flusher, ByteStream stream) {
        this.loop = loop;
        this.flusher = flusher;
        this.stream = stream;
    }

    void letHeartbeatsOvertake() {
        backlog = new ArrayDeque<>();
    }

    void write(byte[] frame, boolean heartbeat) {
        if (closed) {
            return;
        }
        if (backlog != null && !heartbeat && !(backlog.isEmpty() && stream.isWritable())) {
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

    void flush() {
        unflushedBytes = 0;
        if (!closed) {
            stream.flush();
        }
    }

    private void writeNow(byte[] frame) {
        int large = frame.length > Inflow.LARGE_FRAME_BYTES ? frame.length : 0;
        if (large != largeFrameBytes && stream.isWritable()) {
            largeFrameBytes = large;
        }
        written += frame.length;
        stream.write(frame);
        boolean isFirst = unflushedBytes == 0;
        unflushedBytes += frame.length + OVERHEAD_PER_FRAME_BYTES;
        if (isFirst) {
            flusher.add(this);
        }
        if (unflushedBytes > MAX_UNFLUSHED_BYTES) {
            flusher.flushSoon();
        }
    }
}
