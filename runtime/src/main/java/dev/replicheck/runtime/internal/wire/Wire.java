package dev.replicheck.runtime.internal.wire;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Renew;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Renewed;
import dev.replicheck.runtime.internal.wire.LinkMessage.Ping;

/**
 * Turns messages into frames and back. A frame is its body's length in 4 bytes, then the body: a tag and the fields.
 *
 * <p>{@link MessageCodec} has the tags, and fields are encoded as values are. A datagram is its connection's {@code i64}
 * key, a varint number and a body, in at most 1,400 bytes; one that repeats a number, or is 64 or more behind the newest,
 * is dropped. Snapshots and deltas are most of the traffic, so they use varints. They begin with an {@link Envelope}, and
 * each field has its id, kind, audience and length, so that a gateway can filter them without the game's types.
 *
 * <p>The coordinator and workers open a connection with a random challenge, which the dialler's hello answers with that
 * frame's HMAC-SHA256, keyed by the secret. A client opens with its name and token. A hello begins with its protocol, and
 * lists a fingerprint of each component, chunk and level, so that a differing schema is refused by name.
 */
public final class Wire {
    /** The protocol that this release speaks. */
    public static final int PROTOCOL = 21;

    /** The oldest protocol that a client may speak. It has no maps. */
    public static final int OLDEST_CLIENT_PROTOCOL = 20;

    public static final int LENGTH_BYTES = Integer.BYTES;

    private Wire() {}

    /** Returns the message as a frame, length included. */
    public static byte[] frame(Message message) {
        ByteWriter out = new ByteWriter();
        out.writeInt(0);
        write(message, out);
        byte[] frame = out.toByteArray();
        int length = frame.length - LENGTH_BYTES;
        for (int i = 0; i < LENGTH_BYTES; i++) {
            frame[i] = (byte) (length >>> (8 * i));
        }
        return frame;
    }

    /** Appends a frame's body. */
    public static void write(Message message, ByteWriter out) {
        MessageCodec.write(message, out);
    }

    /** Reads a frame's body to its end, or throws {@link MalformedDataException}. */
    public static Message read(ByteReader in) {
        Message message = MessageCodec.read(in);
        in.requireEnd();
        return message;
    }

    /** Returns whether the message only keeps a connection or a lease alive. */
    public static boolean isHeartbeat(Message message) {
        return message instanceof Ping || message instanceof Renew || message instanceof Renewed;
    }
}
