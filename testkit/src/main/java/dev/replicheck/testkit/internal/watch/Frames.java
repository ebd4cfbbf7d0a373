package dev.replicheck.testkit.internal.watch;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.wire.LinkMessage.Ping;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.Wire;
import java.util.Arrays;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Cuts what a node sends into messages. Many peers are sent the same in a row, and an instance decodes that once. */
public final class Frames {
    private static final Message UNREADABLE = new Ping();

    /** A copy, since a node may fill its array again. */
    private byte[] lastBody = {};

    private Message last = UNREADABLE;

    Frames() {}

    /** The message whose body lies between these indexes, or else a ping. */
    Message messageIn(byte[] bytes, int from, int to) {
        if (!Arrays.equals(bytes, from, to, lastBody, 0, lastBody.length)) {
            lastBody = Arrays.copyOfRange(bytes, from, to);
            try {
                last = Wire.read(new ByteReader(lastBody));
            } catch (MalformedDataException e) {
                last = UNREADABLE;
            }
        }
        return last;
    }

    /** As the other, for a datagram that a node made. Its body follows a key and a varint. */
    Message messageIn(byte[] datagram) {
        int start = Long.BYTES + 1;
        while (datagram[start - 1] < 0) {
            start++;
        }
        return messageIn(datagram, start, datagram.length);
    }

    /** Where the frame that starts here ends, or the bytes do if it is not whole. */
    static int endOf(byte[] bytes, int start) {
        int body = start + Wire.LENGTH_BYTES;
        long end = body > bytes.length ? body : body + Bytes.unsignedIntAt(bytes, start);
        return end > bytes.length ? bytes.length : (int) end;
    }

    /** Passes on each frame with its framing, and its message or else null. What is not a whole frame comes as one. */
    public static void read(byte[] bytes, boolean datagram, BiConsumer<byte[], @Nullable Message> reader) {
        for (int start = 0, end; start < bytes.length; start = end) {
            end = datagram ? bytes.length : endOf(bytes, start);
            byte[] frame = Arrays.copyOfRange(bytes, start, end);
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
