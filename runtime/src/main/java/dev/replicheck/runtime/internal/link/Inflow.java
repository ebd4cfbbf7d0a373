package dev.replicheck.runtime.internal.link;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.node.ByteStream;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.Wire;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The receiving half of a stream. It cuts the bytes into messages, and makes each an event of the node. A frame's length
 * is checked before it is waited for, and memory is taken only for bytes that have come.
 */
final class Inflow implements ByteStream.Listener {
    /** The largest frame from a client, or from anyone who has not proved the secret. */
    static final int UNTRUSTED_LIMIT_BYTES = 1 << 20;

    /** A frame beyond this does not fit a stream's buffer, and can take seconds on a slow link. */
    static final int LARGE_FRAME_BYTES = 64 << 10;

    private static final int TRUSTED_LIMIT_BYTES = 64 << 20;
    private static final int START_OF_TLS = 0x0316;

    // No lambda, which a cold JVM makes by a native call.
    private record Arrival(Peer peer, Message message, int bytes) implements Runnable {
        @Override
        public void run() {
            peer.receive(message, bytes, false);
        }
    }

    private final NodeLoop loop;
    private final Flusher flusher;
    private final Peer peer;
    // The start of a frame whose end has yet to come.
    private byte[] held = Bytes.NONE;
    private int heldBytes;
    private long bytesRead;
    private boolean heard;
    private boolean stopped;

    Inflow(NodeLoop loop, Flusher flusher, Peer peer) {
        this.loop = loop;
        this.flusher = flusher;
        this.peer = peer;
    }

    /** Decodes no more. */
    void stop() {
        stopped = true;
    }

    long bytesRead() {
        return bytesRead;
    }

    /** Returns whether anything has come since this was last asked, if only a part of a frame. */
    boolean takeHeard() {
        boolean answer = heard;
        heard = false;
        return answer;
    }

    boolean isInsideLargeFrame() {
        return heldBytes >= Wire.LENGTH_BYTES && Bytes.unsignedIntAt(held, 0) > LARGE_FRAME_BYTES;
    }

    @Override
    public void onBytes(byte[] bytes, int from, int to) {
        heard = true;
        bytesRead += to - from;
        try {
            if (heldBytes == 0) {
                decode(bytes, from, to);
            } else {
                hold(bytes, from, to - from);
                decode(held, 0, heldBytes);
            }
        } catch (RuntimeException e) {
            stop();
            onClosed(e);
        } finally {
            flusher.endRead();
        }
        if (!peer.isAdmitted() && !peer.isDialled()) {
            loop.event(peer::chargeHandshake);
        }
    }

    @Override
    public void onWritable() {
        loop.event(peer::onWritable);
    }

    @Override
    public void onClosed(@Nullable Throwable cause) {
        loop.event(() -> peer.onEnded(cause));
    }

    private void hold(byte[] bytes, int from, int length) {
        if (length > held.length - heldBytes) {
            held = Arrays.copyOf(held, Math.max(heldBytes + length, 2 * heldBytes));
        }
        System.arraycopy(bytes, from, held, heldBytes, length);
        heldBytes += length;
    }

    private void decode(byte[] bytes, int from, int end) {
        int start = from;
        while (end - start >= Wire.LENGTH_BYTES && !stopped) {
            long length = Bytes.unsignedIntAt(bytes, start);
            if (length > UNTRUSTED_LIMIT_BYTES) {
                requireAllowed(length);
            }
            int body = start + Wire.LENGTH_BYTES;
            if (length > end - body) {
                break;
            }
            heldBytes = 0;
            start = body + (int) length;
            Message message = Wire.read(new ByteReader(bytes, body, (int) length));
            if (start < end) {
                flusher.awaitMore();
            }
            loop.event(new Arrival(peer, message, (int) length));
        }
        if (start == end || stopped) {
            held = Bytes.NONE;
            heldBytes = 0;
        } else if (heldBytes == 0) {
            held = Arrays.copyOfRange(bytes, start, end);
            heldBytes = end - start;
        }
    }

    private void requireAllowed(long length) {
        int limit = peer.isTrusted() ? TRUSTED_LIMIT_BYTES : UNTRUSTED_LIMIT_BYTES;
        if (length > limit) {
            throw new MalformedDataException("A frame of " + length + " bytes passes the limit of " + limit
                    + ((length & 0xFFFF) == START_OF_TLS ? ". It looks like TLS, which is not set up here" : ""));
        }
    }
}
