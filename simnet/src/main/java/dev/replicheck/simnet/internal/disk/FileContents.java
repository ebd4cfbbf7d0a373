package dev.replicheck.simnet.internal.disk;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** The contents of one file in Jimfs, whatever becomes of its names. */
record FileContents(FileChannel channel) {
    long size() throws IOException {
        return channel.size();
    }

    /** As much of the range as lies within the file. */
    byte[] read(long offset, int length) throws IOException {
        byte[] bytes = new byte[(int) Math.max(0, Math.min(length, size() - offset))];
        if (bytes.length > 0) {
            channel.read(ByteBuffer.wrap(bytes), offset);
        }
        return bytes;
    }

    void write(long offset, byte[] bytes, int from, int to) throws IOException {
        if (from < to) {
            channel.write(ByteBuffer.wrap(bytes, from, to - from), offset);
        }
    }

    void resize(long size) throws IOException {
        if (size > size()) {
            write(size - 1, new byte[1], 0, 1);
        } else {
            channel.truncate(size);
        }
    }
}
