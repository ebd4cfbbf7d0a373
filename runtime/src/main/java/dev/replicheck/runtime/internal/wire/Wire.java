package dev.replicheck.runtime.internal.wire;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Renew;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Renewed;
import dev.replicheck.runtime.internal.wire.LinkMessage.Ping;
import dev.replicheck.runtime.internal.wire.LinkMessage.Receipt;

/**
 * Turns messages into frames and back. A frame is its body's length in 4 bytes, then the body: a tag and the fields.
 *
 * <p>Each family of {@link Message} has its tags, and fields are encoded as values are. A datagram is its connection's {@code i64}
 * key, a varint number and a body, which real sockets seal, in at most 1,400 bytes; one that repeats a number, or is 64 or more behind the newest,
 * is dropped. Snapshots and deltas are most of the traffic, so they use varints, as calls do. They begin with an {@link Envelope}, and
 * each field has its id, kind, audience and length, so that a gateway can filter them without the game's types.
 *
 * <p>The coordinator and workers open a connection with a random challenge, and both ends prove the secret. A client
 * opens with its name, token and credentials. A hello begins with its {@link Release} and its protocol, and
 * has the text of its build's schema, so that a conflict is refused by name.
 */
public final class Wire {
    /** The protocol that this release speaks. */
    public static final int PROTOCOL = 21;

    /** The oldest protocol that a client may speak. It has no maps. */
    public static final int OLDEST_CLIENT_PROTOCOL = 20;

    public static final int LENGTH_BYTES = Integer.BYTES;

    private static final int TAGS_PER_FAMILY = 25;
    private static final int CLIENT_HELLO_TAG = 3;

    private Wire() {}

    /** Returns the message as a frame, length included. */
    public static byte[] frame(Message message) {
        ByteWriter out = new ByteWriter();
        out.writeInt(0);
        message.write(out);
        byte[] frame = out.toByteArray();
        Bytes.putUnsigned(frame, 0, frame.length - LENGTH_BYTES);
        return frame;
    }

    /** Reads a frame's body to its end, or throws {@link MalformedDataException}. The message shares no bytes with it. */
    public static Message read(ByteReader in) {
        int tag = in.readByte() & 0xFF;
        Message message = switch (tag / TAGS_PER_FAMILY) {
            case 0 -> LinkMessage.read(tag, in);
            case 1 -> StateMessage.read(tag, in);
            case 2 -> CallMessage.read(tag, in);
            case 3 -> DirectoryMessage.read(tag, in);
            case 4 -> SessionMessage.read(tag, in);
            case 5 -> KickMessage.read(tag, in);
            case 6 -> LoadMessage.read(tag, in);
            case 7 -> AssignmentMessage.read(tag, in);
            case 8 -> DurableMessage.read(tag, in);
            default -> throw unknown(tag);
        };
        in.requireEnd();
        return message;
    }

    /** Returns whether these bytes are one frame with a client's hello, in whichever protocol. */
    public static boolean isClientHello(byte[] frame) {
        return frame.length > LENGTH_BYTES
                && frame[LENGTH_BYTES] == CLIENT_HELLO_TAG
                && Bytes.unsignedIntAt(frame, 0) == frame.length - LENGTH_BYTES;
    }

    /** Returns whether the message only keeps a connection or a lease alive. */
    public static boolean isHeartbeat(Message message) {
        return message instanceof Ping
                || message instanceof Receipt
                || message instanceof Renew
                || message instanceof Renewed;
    }

    static MalformedDataException unknown(int tag) {
        return new MalformedDataException("Unknown message tag " + tag);
    }
}
