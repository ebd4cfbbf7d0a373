package dev.replicheck.testkit.internal.network;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.internal.node.ByteStream;
import dev.replicheck.simnet.internal.SimHost;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * Stands between a node and one of its streams, on any kind of network. It shows what passes to the taps, and runs what
 * the test's own code causes as the host, so that nothing leaves one that is paused.
 */
public final class HostStream implements ByteStream, ByteStream.Listener {
    /** Sees one end of a stream. */
    public interface Tap {
        /** Sees what the node writes, and returns what goes on to the later taps and the wire. */
        default byte[] onWrite(byte[] bytes) {
            return bytes;
        }

        /** Hears that a write has left the stream unwritable. */
        default void onFull() {}

        /** Sees what has arrived, before the node does. */
        default void onRead(byte[] bytes, int from, int to) {}

        /** Hears the stream end, and whether the node ended it. A crash is not heard. */
        default void onClose(boolean byNode) {}
    }

    private final SimHost host;
    private final ByteStream stream;
    private final Collection<HostStream> open;
    private Tap[] taps = {};
    private @Nullable Listener node;
    private boolean closed;

    /** Takes over a stream, and stays in {@code open} for as long as that is. */
    public HostStream(SimHost host, ByteStream stream, Collection<HostStream> open) {
        this.host = host;
        this.stream = stream;
        this.open = open;
        open.add(this);
        stream.setListener(this);
    }

    public void add(Tap tap) {
        taps = Arrays.copyOf(taps, taps.length + 1);
        taps[taps.length - 1] = tap;
    }

    public boolean isOpen() {
        return !closed;
    }

    /** Closes the stream beneath the node, which hears of that as if the other end had. */
    public void cut() {
        stream.close();
        onClosed(null);
    }

    /** The host has crashed, so that nothing passes any more. */
    public void abandon() {
        closed = true;
    }

    @Override
    public void setListener(Listener listener) {
        node = listener;
    }

    @Override
    public void write(byte[] bytes) {
        if (closed) {
            return;
        }
        if (!host.isRunning()) {
            host.call(() -> write(bytes));
            return;
        }
        byte[] passed = bytes;
        for (Tap tap : taps) {
            passed = tap.onWrite(passed);
        }
        stream.write(passed);
        if (taps.length > 0 && !stream.isWritable()) {
            for (Tap tap : taps) {
                tap.onFull();
            }
        }
    }

    @Override
    public void flush() {
        if (closed) {
            return;
        }
        if (host.isRunning()) {
            stream.flush();
        } else {
            host.call(this::flush);
        }
    }

    @Override
    public boolean isWritable() {
        return stream.isWritable();
    }

    @Override
    public long bytesBeforeWritable() {
        return stream.bytesBeforeWritable();
    }

    @Override
    public void setReading(boolean reading) {
        stream.setReading(reading);
    }

    @Override
    public void close() {
        if (!closed && !host.isRunning()) {
            host.call(this::close);
        } else if (end(true)) {
            stream.close();
        }
    }

    @Override
    public InetSocketAddress localAddress() {
        return stream.localAddress();
    }

    @Override
    public InetSocketAddress remoteAddress() {
        return stream.remoteAddress();
    }

    @Override
    public void onBytes(byte[] bytes, int from, int to) {
        if (from == to) {
            return;
        }
        for (Tap tap : taps) {
            tap.onRead(bytes, from, to);
        }
        requireNonNull(node).onBytes(bytes, from, to);
    }

    @Override
    public void onWritable() {
        requireNonNull(node).onWritable();
    }

    @Override
    public void onClosed(@Nullable Throwable cause) {
        if (end(false)) {
            requireNonNull(node).onClosed(cause);
        }
    }

    /** Says whether the stream was still open. */
    private boolean end(boolean byNode) {
        if (closed) {
            return false;
        }
        closed = true;
        open.remove(this);
        for (Tap tap : taps) {
            tap.onClose(byNode);
        }
        return true;
    }
}
