package dev.replicheck.testkit.internal.network;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.internal.node.ByteStream;
import dev.replicheck.simnet.internal.socket.StreamSocket;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A simulated socket as a node's stream. It queues and counts as a Netty channel does: a message weighs on the water
 * marks from when it is written until it has been flushed and the socket has taken all of it.
 */
final class SimulatedStream implements ByteStream, Runnable, StreamSocket.Reader {
    private static final int HIGH_WATER_MARK = 64 << 10;
    private static final int LOW_WATER_MARK = 32 << 10;
    private static final int BYTES_PER_QUEUED_MESSAGE = 96;
    private static final int LARGEST_READ = 64 << 10;

    private final StreamSocket socket;

    /** The messages that the socket has had no room for. It has taken a part of the first. */
    private final ArrayDeque<byte[]> waiting = new ArrayDeque<>(0);

    private int takenOfFirst;
    private long waitingWeight;
    private long unflushedWeight;
    private @Nullable Listener listener;
    private @Nullable IOException writeFailure;
    private boolean writable = true;
    private boolean owesWritable;
    private boolean reading = true;
    private boolean closed;

    private SimulatedStream(StreamSocket socket) {
        this.socket = socket;
    }

    static void open(StreamSocket socket, Consumer<ByteStream> onOpen) {
        SimulatedStream stream = new SimulatedStream(socket);
        socket.onChange(stream);
        onOpen.accept(stream);
        stream.readSoon();
    }

    @Override
    public void setListener(Listener chosen) {
        listener = chosen;
    }

    @Override
    public void write(byte[] bytes) {
        if (closed) {
            return;
        }
        socket.announce(bytes);
        int weight = bytes.length + BYTES_PER_QUEUED_MESSAGE;
        if (waitingWeight == 0 && offer(bytes)) {
            unflushedWeight += weight;
        } else {
            waiting.add(bytes);
            waitingWeight += weight;
        }
        if (waitingWeight + unflushedWeight > HIGH_WATER_MARK) {
            writable = false;
        }
    }

    @Override
    public void flush() {
        while (waitingWeight > 0 && offer(waiting.element())) {
            waitingWeight -= waiting.remove().length + BYTES_PER_QUEUED_MESSAGE;
        }
        socket.flush();
        unflushedWeight = 0;
        if (!writable && waitingWeight < LOW_WATER_MARK && !closed) {
            writable = true;
            owesWritable = true;
            socket.signalLater();
        }
    }

    /** Gives the socket as much of the first message as it has room for, and says whether that was all. */
    private boolean offer(byte[] first) {
        try {
            takenOfFirst += socket.write(first, takenOfFirst, first.length - takenOfFirst);
        } catch (IOException e) {
            writeFailure = e;
            socket.signalLater();
        }
        if (takenOfFirst < first.length) {
            return false;
        }
        takenOfFirst = 0;
        return true;
    }

    @Override
    public boolean isWritable() {
        return writable;
    }

    @Override
    public long bytesBeforeWritable() {
        if (closed) {
            return Long.MAX_VALUE;
        }
        return writable ? 0 : waitingWeight + unflushedWeight - LOW_WATER_MARK + 1;
    }

    @Override
    public void setReading(boolean on) {
        reading = on;
        readSoon();
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            writable = false;
            waiting.clear();
            waitingWeight = 0;
            socket.close(false);
        }
    }

    @Override
    public InetSocketAddress localAddress() {
        return socket.localAddress();
    }

    @Override
    public InetSocketAddress remoteAddress() {
        return socket.remoteAddress();
    }

    /** The socket has changed. */
    @Override
    public void run() {
        if (waitingWeight > 0 && writeFailure == null) {
            flush();
        }
        if (writeFailure != null) {
            end(writeFailure);
        }
        if (owesWritable && !closed) {
            owesWritable = false;
            requireNonNull(listener).onWritable();
        }
        int available = socket.available();
        boolean isEnding = socket.hasPeerFinished() || socket.error() != null;
        if (!reading || closed || (available == 0 && !isEnding) || !socket.mayRead()) {
            return;
        }
        if (available == 0) {
            end(socket.isAtEnd() ? null : socket.error());
            return;
        }
        socket.read(Math.min(available, LARGEST_READ), this);
        if (available > LARGEST_READ || isEnding) {
            readSoon();
        }
    }

    @Override
    public void onBytes(byte[] bytes, int from, int to) {
        requireNonNull(listener).onBytes(bytes, from, to);
    }

    private void readSoon() {
        if (reading && !closed && (socket.available() > 0 || socket.hasPeerFinished() || socket.error() != null)) {
            socket.signalLater();
        }
    }

    private void end(@Nullable IOException cause) {
        if (!closed) {
            close();
            requireNonNull(listener).onClosed(cause);
        }
    }
}
