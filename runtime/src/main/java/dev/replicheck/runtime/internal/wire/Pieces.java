package dev.replicheck.runtime.internal.wire;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.internal.wire.StateMessage.Delta;
import dev.replicheck.runtime.internal.wire.StateMessage.Piece;
import dev.replicheck.runtime.internal.wire.StateMessage.Snapshot;
import org.jspecify.annotations.Nullable;

/** Puts together the snapshots and deltas that one connection carries in pieces. One that was given up is dropped when the next begins. */
public final class Pieces {
    private static final int MAX_BYTES = 64 << 20;

    private ByteWriter begun = new ByteWriter();

    /** Returns the frame if this piece ends it, or else null. */
    public byte @Nullable [] add(Piece piece) {
        if (piece.offset() == 0) {
            begun = new ByteWriter();
        }
        if (piece.offset() != begun.size() || piece.bytes().length > MAX_BYTES - begun.size()) {
            throw new MalformedDataException("A piece of a frame is out of place, or makes it too large");
        }
        begun.writeRaw(piece.bytes());
        if (!piece.last()) {
            return null;
        }
        byte[] frame = begun.toByteArray();
        begun = new ByteWriter();
        return frame;
    }

    /** Decodes what {@link #add} returned. */
    public static Message read(byte[] frame) {
        ByteReader in = new ByteReader(frame);
        Message message = in.readInt() == in.remaining() ? Wire.read(in) : null;
        if (!(message instanceof Snapshot || message instanceof Delta)) {
            throw new MalformedDataException("Its pieces make neither a snapshot nor a delta");
        }
        return message;
    }
}
