package dev.replicheck.simnet.internal.javanet;

import java.io.IOException;
import java.nio.ByteBuffer;

/** One end of a {@code java.nio.channels.Pipe}, which never leaves its process. */
final class PipeEnd extends Descriptor {
    /** Linux's default. */
    private static final int CAPACITY = 65_536;

    /** Shared by both ends, and kept ready to be written to. */
    private final ByteBuffer bytes;

    private final PipeEnd other;

    /** Makes both ends. Either could read, but the JDK reads only from one. */
    PipeEnd(Descriptors table) {
        super(table);
        bytes = ByteBuffer.allocate(CAPACITY);
        other = new PipeEnd(this);
    }

    private PipeEnd(PipeEnd first) {
        super(first.table);
        bytes = first.bytes;
        other = first;
    }

    PipeEnd other() {
        return other;
    }

    @Override
    int read(NativeMemory.Buffers target) {
        if (bytes.position() == 0) {
            return other.isClosed() ? END : WOULD_BLOCK;
        }
        byte[] taken = new byte[Math.min(bytes.position(), target.length())];
        bytes.flip().get(taken).compact();
        other.changed();
        return target.fill(taken);
    }

    @Override
    int write(NativeMemory.Buffers source, int skipped) throws IOException {
        if (other.isClosed()) {
            throw new IOException("Broken pipe");
        }
        int length = Math.min(bytes.remaining(), source.length() - skipped);
        bytes.put(source.take(skipped, length));
        other.changed();
        return length == 0 ? WOULD_BLOCK : length;
    }

    @Override
    boolean takesWrites() {
        return !other.isClosed();
    }

    @Override
    int readiness(int wanted) {
        return (bytes.position() > 0 ? IN : 0) | (bytes.hasRemaining() ? OUT : 0) | (other.isClosed() ? HUNG_UP : 0);
    }

    @Override
    void release() {
        other.changed();
    }

    @Override
    String awaited(int wanted) {
        return wanted == IN ? "bytes from a pipe" : "room in a pipe";
    }
}
