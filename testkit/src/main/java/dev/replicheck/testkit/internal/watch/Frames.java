package dev.replicheck.testkit.internal.watch;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.Wire;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Cuts what a node writes to a channel into messages. */
public final class Frames {
    private Frames() {}

    /** Passes on each frame with its framing, and its message or else null. What is not a whole frame comes as one. */
    public static void read(byte[] bytes, boolean datagram, BiConsumer<byte[], @Nullable Message> reader) {
        for (int start = 0, end; start < bytes.length; start = end) {
            long length = datagram || bytes.length - start < Wire.LENGTH_BYTES
                    ? -1
                    : ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(start);
            end = (int) (length < 0 ? bytes.length : Math.min(bytes.length, start + length + Wire.LENGTH_BYTES));
            byte[] frame = end - start == bytes.length ? bytes : Arrays.copyOfRange(bytes, start, end);
            reader.accept(frame, decode(frame, datagram));
        }
    }

    /** The message in one whole frame, or in a datagram after its connection's key and its number; or else null. */
    public static @Nullable Message decode(byte[] frame, boolean datagram) {
        try {
            ByteReader in = new ByteReader(frame);
            if (datagram) {
                in.readLong();
                in.readVarLong();
            }
            return datagram || in.readInt() == in.remaining() ? Wire.read(in) : null;
        } catch (MalformedDataException e) {
            return null;
        }
    }
}
