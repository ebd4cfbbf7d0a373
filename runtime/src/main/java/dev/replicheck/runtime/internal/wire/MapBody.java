package dev.replicheck.runtime.internal.wire;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.internal.codec.Bytes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * * A map's contents or changes, on the wire and in the store.
 *
 * <p>The bytes are a {@code u8} version, {@code u8} flags (bit 0: whole) and an {@code i32} count. Each entry is a {@code
 * u8} operation (1 sets, 2 removes), the key and for a set the value, each after its {@code u16} length. So the whole map
 * {@code {1: "a"}} is {@code 01 01 01000000 01 0400 01000000 0300 0200 61}. A damaged or later body changes nothing.
 *
 * @param whole whether the receiver ends up with these entries alone
 */
public record MapBody(boolean whole, List<Change> changes) {
    public static final int HEADER_BYTES = 6;
    public static final int ENTRY_OVERHEAD_BYTES = 5;

    private static final int FORMAT_VERSION = 1;
    private static final int CLEAR_FIRST = 1;
    private static final int SET = 1;
    private static final int REMOVE = 2;

    /** Sets a key, or removes it if the value is null. */
    public record Change(Bytes key, byte @Nullable [] value) {}

    public byte[] encode() {
        ByteWriter out = new ByteWriter();
        out.writeByte(FORMAT_VERSION);
        out.writeByte(whole ? CLEAR_FIRST : 0);
        out.writeInt(changes.size());
        for (Change change : changes) {
            byte[] value = change.value();
            out.writeByte(value == null ? REMOVE : SET);
            writeSized(change.key().array(), out);
            if (value != null) {
                writeSized(value, out);
            }
        }
        return out.toByteArray();
    }

    public static MapBody decode(byte[] body) {
        ByteReader in = new ByteReader(body);
        int version = Byte.toUnsignedInt(in.readByte());
        if (version != FORMAT_VERSION) {
            throw new MalformedDataException(
                    "A map has format version " + version + ", and this release reads " + FORMAT_VERSION);
        }
        int flags = in.readByte();
        int count = in.readInt();
        if ((flags & ~CLEAR_FIRST) != 0) {
            throw new MalformedDataException("A map has unknown flags: " + flags);
        }
        if (count < 0 || count > in.remaining()) {
            throw new MalformedDataException(
                    "A map is cut short: it claims " + count + " entries in " + in.remaining() + " bytes");
        }
        List<Change> changes = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            int operation = in.readByte();
            if (operation != SET && operation != REMOVE) {
                throw new MalformedDataException("A map entry has the unknown operation " + operation);
            }
            changes.add(new Change(new Bytes(readSized(in)), operation == SET ? readSized(in) : null));
        }
        in.requireEnd();
        return new MapBody(flags == CLEAR_FIRST, changes);
    }

    /** Returns whether a valid body is a whole map, without decoding it. */
    public static boolean isWhole(byte[] body) {
        return body[1] == CLEAR_FIRST;
    }

    /** Returns the body that holds all of {@code contents}. */
    public static MapBody of(Map<Bytes, byte[]> contents) {
        List<Change> changes = new ArrayList<>(contents.size());
        contents.forEach((key, value) -> changes.add(new Change(key, value)));
        return new MapBody(true, changes);
    }

    /** Changes {@code contents} as this says. */
    public void applyTo(Map<Bytes, byte[]> contents) {
        if (whole) {
            contents.clear();
        }
        for (Change change : changes) {
            if (change.value() == null) {
                contents.remove(change.key());
            } else {
                contents.put(change.key(), change.value());
            }
        }
    }

    private static void writeSized(byte[] bytes, ByteWriter out) {
        out.writeShort(bytes.length);
        out.writeRaw(bytes);
    }

    private static byte[] readSized(ByteReader in) {
        return in.readRaw(Short.toUnsignedInt(in.readShort()));
    }
}
