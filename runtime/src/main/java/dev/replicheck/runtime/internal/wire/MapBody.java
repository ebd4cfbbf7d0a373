package dev.replicheck.runtime.internal.wire;

import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.codec.ValueType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A map's contents or changes, on the wire and in the store.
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

    private static final byte FORMAT_VERSION = 1;
    private static final byte CLEAR_FIRST = 1;
    private static final byte SET = 1;
    private static final byte REMOVE = 2;
    private static final int KEY_START = 3;

    /** Sets a key, or removes it if the value is null. */
    public record Change(Bytes key, byte @Nullable [] value) {}

    public byte[] encode() {
        byte[][] entries = new byte[changes.size()][];
        for (int i = 0; i < entries.length; i++) {
            Change change = changes.get(i);
            entries[i] = entry(change.key.array(), change.value);
        }
        return join(whole, entries, entries.length);
    }

    public static MapBody decode(byte[] body) {
        byte[][] entries = split(body);
        List<Change> changes = new ArrayList<>(entries.length);
        for (byte[] entry : entries) {
            changes.add(new Change(new Bytes(keyOf(entry)), valueOf(entry)));
        }
        return new MapBody(isWhole(body), changes);
    }

    /** Returns the bytes of an entry that sets a key, or removes it if the value is null. */
    public static byte[] entry(byte[] key, byte @Nullable [] value) {
        int keyEnd = KEY_START + key.length;
        byte[] entry = new byte[value == null ? keyEnd : keyEnd + Short.BYTES + value.length];
        entry[0] = value == null ? REMOVE : SET;
        putSized(key, entry, 1);
        if (value != null) {
            putSized(value, entry, keyEnd);
        }
        return entry;
    }

    public static byte[] keyOf(byte[] entry) {
        return slice(entry, KEY_START, keyEnd(entry));
    }

    /** Returns the value that an entry sets, or null if it removes its key. */
    public static byte @Nullable [] valueOf(byte[] entry) {
        return entry[0] == REMOVE ? null : slice(entry, keyEnd(entry) + Short.BYTES, entry.length);
    }

    /** Is the hash code of the entry's key as {@link Bytes}. */
    public static int hashOfKey(byte[] entry) {
        return Bytes.hashOf(entry, KEY_START, keyEnd(entry));
    }

    public static boolean isRemoval(byte[] entry) {
        return entry[0] == REMOVE;
    }

    public static Object readKey(byte[] entry, ValueType<Object> type) {
        return type.decode(entry, KEY_START, keyEnd(entry));
    }

    public static Object readValue(byte[] entry, ValueType<Object> type) {
        return type.decode(entry, keyEnd(entry) + Short.BYTES, entry.length);
    }

    /** Returns the body that has the first {@code count} of these entries. */
    public static byte[] join(boolean whole, byte[][] entries, int count) {
        int size = HEADER_BYTES;
        for (int i = 0; i < count; i++) {
            size += entries[i].length;
        }
        byte[] body = new byte[size];
        body[0] = FORMAT_VERSION;
        body[1] = whole ? CLEAR_FIRST : 0;
        Bytes.putUnsigned(body, 2, count);
        for (int i = 0, at = HEADER_BYTES; i < count; at += entries[i++].length) {
            System.arraycopy(entries[i], 0, body, at, entries[i].length);
        }
        return body;
    }

    /** Returns the bytes of each entry, or throws {@link MalformedDataException}. */
    public static byte[][] split(byte[] body) {
        if (body.length > 0 && body[0] != FORMAT_VERSION) {
            throw new MalformedDataException(
                    "A map has format version " + (body[0] & 0xFF) + ", and this release reads " + FORMAT_VERSION);
        }
        if (body.length < HEADER_BYTES) {
            throw cutShort(body, 0, HEADER_BYTES);
        }
        if ((body[1] & ~CLEAR_FIRST) != 0) {
            throw new MalformedDataException("A map has unknown flags: " + body[1]);
        }
        int count = (int) Bytes.unsignedIntAt(body, 2);
        int at = HEADER_BYTES;
        if (count < 0 || count > body.length - at) {
            throw new MalformedDataException(
                    "A map is cut short: it claims " + count + " entries in " + (body.length - at) + " bytes");
        }
        byte[][] entries = new byte[count][];
        for (int i = 0; i < count; i++) {
            int end = endOfSized(body, at + 1);
            if (body[at] == SET) {
                end = endOfSized(body, end);
            } else if (body[at] != REMOVE) {
                throw new MalformedDataException("A map entry has the unknown operation " + body[at]);
            }
            entries[i] = slice(body, at, end);
            at = end;
        }
        if (at < body.length) {
            throw new MalformedDataException(body.length - at + " bytes are left over after byte " + at);
        }
        return entries;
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

    private static void putSized(byte[] bytes, byte[] into, int at) {
        Bytes.putUnsigned(into, at, bytes.length);
        System.arraycopy(bytes, 0, into, at + Short.BYTES, bytes.length);
    }

    private static int keyEnd(byte[] entry) {
        return KEY_START + ((entry[1] & 0xFF) | (entry[2] & 0xFF) << Byte.SIZE);
    }

    private static int endOfSized(byte[] body, int at) {
        int start = at + Short.BYTES;
        if (start > body.length) {
            throw cutShort(body, at, start);
        }
        int end = start + ((body[at] & 0xFF) | (body[at + 1] & 0xFF) << Byte.SIZE);
        if (end > body.length) {
            throw cutShort(body, start, end);
        }
        return end;
    }

    private static byte[] slice(byte[] bytes, int from, int to) {
        byte[] slice = new byte[to - from];
        System.arraycopy(bytes, from, slice, 0, slice.length);
        return slice;
    }

    private static MalformedDataException cutShort(byte[] body, int from, int to) {
        return new MalformedDataException(
                "A map is cut short: " + (to - from) + " bytes are needed at byte " + from + " of " + body.length);
    }
}
