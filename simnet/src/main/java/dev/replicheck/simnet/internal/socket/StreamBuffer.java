package dev.replicheck.simnet.internal.socket;

import io.netty.buffer.ByteBuf;

/**
 * The bytes of one direction of a stream, from when they are written until they are read. One array stands for the
 * send buffer, the wire and the receive buffer, and offsets from the start of the stream say which byte is where:
 * {@code read <= arrived <= sent <= written}.
 */
final class StreamBuffer {
    private static final byte[] EMPTY = {};

    long read;
    long arrived;
    long sent;
    long written;
    byte[] bytes = EMPTY;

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

    byte[] read(int length) {
        byte[] taken = new byte[length];
        System.arraycopy(bytes, indexOf(read), taken, 0, length);
        read += length;
        if (read == written) {
            offsetOfFirstByte = read;
        }
        return taken;
    }

    /** Makes room for more bytes, and returns their index. */
    private int reserve(int length) {
        int end = (int) (written - offsetOfFirstByte);
        if (length <= bytes.length - end) {
            return end;
        }
        int unread = (int) (written - read);
        byte[] target = unread + length <= bytes.length / 2 ? bytes : new byte[Math.max(256, 2 * (unread + length))];
        System.arraycopy(bytes, indexOf(read), target, 0, unread);
        bytes = target;
        offsetOfFirstByte = read;
        return unread;
    }
}
