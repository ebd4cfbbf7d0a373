package dev.replicheck.simnet.internal.socket;

import io.netty.buffer.ByteBuf;

/**
 * The bytes of one direction of a stream, from when they are written until they are read. One array stands for the
 * send buffer, the wire and the receive buffer, and offsets from the start of the stream say which byte is where:
 * {@code read <= arrived <= sent <= written}.
 */
final class StreamBuffer {
    private static final int KEPT_BYTES = 16 << 10;
    private static final byte[] EMPTY = {};

    long read;
    long arrived;
    long sent;
    long written;
    byte[] bytes = EMPTY;

    /** Whether a reader is looking at bytes that it has taken, so that they must not be written over. */
    boolean isLent;

    private long offsetOfFirstByte;

    int indexOf(long offset) {
        return (int) (offset - offsetOfFirstByte);
    }

    void write(ByteBuf source, int length) {
        int index = reserve(length);
        source.getBytes(source.readerIndex(), bytes, index, length);
        written += length;
    }

    void write(byte[] source, int from, int length) {
        int index = reserve(length);
        System.arraycopy(source, from, bytes, index, length);
        written += length;
    }

    /** Counts bytes as read, and returns their index. */
    int take(int length) {
        int index = (int) (read - offsetOfFirstByte);
        read += length;
        if (read == written) {
            offsetOfFirstByte = read;
        }
        return index;
    }

    /** Makes room for more bytes, and returns their index. */
    private int reserve(int length) {
        int end = (int) (written - offsetOfFirstByte);
        int unread = (int) (written - read);
        // An array that a burst has grown is given back.
        boolean isFit = !isLent && (bytes.length <= KEPT_BYTES || unread + length > bytes.length / 64);
        if (isFit && length <= bytes.length - end) {
            return end;
        }
        byte[] target =
                isFit && unread + length <= bytes.length / 2 ? bytes : new byte[Math.max(256, 2 * (unread + length))];
        System.arraycopy(bytes, indexOf(read), target, 0, unread);
        bytes = target;
        isLent = false;
        offsetOfFirstByte = read;
        return unread;
    }
}
