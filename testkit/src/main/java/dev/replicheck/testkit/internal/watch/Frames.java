package dev.replicheck.testkit.internal.watch;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.internal.wire.CallMessage;
import dev.replicheck.runtime.internal.wire.LinkMessage.Ping;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.Wire;
import java.util.Arrays;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Cuts what a node sends into messages. Many peers are sent the same in a row, and an instance decodes that once. */
public final class Frames {
    private static final Message PING = new Ping();

    /** Known once one has been read. The outcome of a call is judged as its caller hears it, so no more are decoded. */
    private int resultTag = Integer.MIN_VALUE;

    private byte[] lastWritten = {};
    private Message[] lastMessages = {};
    private byte[] lastDatagram = {};
    private int lastBodyStart;
    private Message lastInDatagram = PING;

    Frames() {}

    /** The messages in one write to a stream, with a ping for each frame that holds none. */
    Message[] messagesIn(byte[] written) {
        if (!Arrays.equals(written, lastWritten)) {
            Message[] messages = {};
            for (int start = 0, end; start < written.length; start = end) {
                end = endOf(written, start);
                messages = messages.length == 0 ? new Message[1] : Arrays.copyOf(messages, messages.length + 1);
                messages[messages.length - 1] = orPing(written, Math.min(end, start + Wire.LENGTH_BYTES), end);
            }
            lastWritten = written;
            lastMessages = messages;
        }
        return lastMessages;
    }

    /** The message in a datagram that a node made, or else a ping. */
    Message messageIn(byte[] datagram) {
        int start = Long.BYTES + 1;
        while (datagram[start - 1] < 0) {
            start++;
        }
        if (!Arrays.equals(datagram, start, datagram.length, lastDatagram, lastBodyStart, lastDatagram.length)) {
            lastDatagram = datagram;
            lastBodyStart = start;
            lastInDatagram = orPing(datagram, start, datagram.length);
        }
        return lastInDatagram;
    }

    private Message orPing(byte[] bytes, int from, int to) {
        try {
            Message message =
                    from == to || bytes[from] == resultTag ? PING : Wire.read(new ByteReader(bytes, from, to - from));
            resultTag = message instanceof CallMessage.Result ? bytes[from] : resultTag;
            return message;
        } catch (MalformedDataException e) {
            return PING;
        }
    }

    /** Where the frame that starts here ends, or the bytes do if it is not whole. */
    static int endOf(byte[] bytes, int start) {
        int room = bytes.length - start - Wire.LENGTH_BYTES;
        return room < 0 ? bytes.length : start + Wire.LENGTH_BYTES + (int) Math.min(room, lengthAt(bytes, start));
    }

    private static long lengthAt(byte[] bytes, int at) {
        return (bytes[at] & 0xFF)
                | (bytes[at + 1] & 0xFF) << 8
                | (bytes[at + 2] & 0xFF) << 16
                | (bytes[at + 3] & 0xFFL) << 24;
    }

    /** Passes on each frame with its framing, and its message or else null. What is not a whole frame comes as one. */
    public static void read(byte[] bytes, boolean datagram, BiConsumer<byte[], @Nullable Message> reader) {
        for (int start = 0, end; start < bytes.length; start = end) {
            end = datagram ? bytes.length : endOf(bytes, start);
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
