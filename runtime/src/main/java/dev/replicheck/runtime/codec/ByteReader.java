package dev.replicheck.runtime.codec;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * Reads what a {@link ByteWriter} wrote. Every method throws {@link MalformedDataException} for bytes that are cut
 * short or invalid, and checks a length before it allocates by it.
 */
public final class ByteReader {
    /** How deep values may nest. */
    public static final int MAX_DEPTH = 32;

    private final byte[] bytes;
    private final int origin;
    private final int end;
    private int position;
    private int depth;

    /** Creates a reader at the start of {@code bytes}, which it does not copy. */
    public ByteReader(byte[] bytes) {
        this.bytes = bytes;
        origin = 0;
        end = bytes.length;
    }

    /** Creates a reader of {@code length} bytes from {@code offset}, which it does not copy. */
    public ByteReader(byte[] bytes, int offset, int length) {
        if ((offset | length) < 0 || length > bytes.length - offset) {
            throw new IndexOutOfBoundsException(length + " bytes from " + offset + " are not within " + bytes.length);
        }
        this.bytes = bytes;
        origin = offset;
        position = offset;
        end = offset + length;
    }

    /** Reads a signed byte. */
    public byte readByte() {
        if (position == end) {
            throw cutShort(1);
        }
        return bytes[position++];
    }

    /** Reads one byte, which must be 0 or 1. */
    public boolean readBoolean() {
        byte value = readByte();
        if (value != 0 && value != 1) {
            throw new MalformedDataException("A boolean is " + value + ", not 0 or 1");
        }
        return value == 1;
    }

    /** Reads 2 bytes. */
    public short readShort() {
        int at = take(Short.BYTES);
        return (short) ((bytes[at] & 0xFF) | bytes[at + 1] << 8);
    }

    /** Reads 4 bytes. */
    public int readInt() {
        byte[] from = bytes;
        int at = position;
        if (end - at < Integer.BYTES) {
            throw cutShort(Integer.BYTES);
        }
        position = at + Integer.BYTES;
        return (from[at] & 0xFF) | (from[at + 1] & 0xFF) << 8 | (from[at + 2] & 0xFF) << 16 | from[at + 3] << 24;
    }

    /** Reads 8 bytes. */
    public long readLong() {
        byte[] from = bytes;
        int at = take(Long.BYTES);
        int low = (from[at] & 0xFF) | (from[at + 1] & 0xFF) << 8 | (from[at + 2] & 0xFF) << 16 | from[at + 3] << 24;
        int high =
                (from[at + 4] & 0xFF) | (from[at + 5] & 0xFF) << 8 | (from[at + 6] & 0xFF) << 16 | from[at + 7] << 24;
        return (low & 0xFFFFFFFFL) | (long) high << 32;
    }

    /** Reads 4 bytes. */
    public float readFloat() {
        return Float.intBitsToFloat(readInt());
    }

    /** Reads 8 bytes. */
    public double readDouble() {
        return Double.longBitsToDouble(readLong());
    }

    /** Reads what {@link ByteWriter#writeVarLong} wrote. */
    public long readVarLong() {
        if (position == end) {
            throw cutShort(1);
        }
        long next = bytes[position++];
        if (next >= 0) {
            return next;
        }
        long value = next & 0x7F;
        for (int shift = 7; next < 0; shift += 7) {
            if (shift >= Long.SIZE) {
                throw new MalformedDataException("A number runs on for more than 10 bytes");
            }
            if (position == end) {
                throw cutShort(1);
            }
            next = bytes[position++];
            value |= (next & 0x7F) << shift;
        }
        return value;
    }

    /** Reads what {@link ByteWriter#writeVarLong} wrote for a count of things that take a byte or more each. */
    public int readCount() {
        long count = readVarLong();
        if (count < 0 || count > end - position) {
            throw cutShort(count);
        }
        return (int) count;
    }

    /** Reads what {@link ByteWriter#writeString} wrote. */
    public String readString() {
        int length = (readShort() & 0xFFFF) - 1;
        if (length == 0) {
            return "";
        } else if (length < 0) {
            throw new MalformedDataException("A string is null");
        }
        int start = take(length);
        String value = new String(bytes, start, length, StandardCharsets.UTF_8);
        // Invalid bytes decode as U+FFFD, so only a string that holds one needs a second look.
        if (value.indexOf(0xFFFD) >= 0) {
            byte[] again = value.getBytes(StandardCharsets.UTF_8);
            if (!Arrays.equals(again, 0, again.length, bytes, start, position)) {
                throw new MalformedDataException("A string is not valid UTF-8");
            }
        }
        return value;
    }

    /** Reads what {@link ByteWriter#writeBytes} wrote. */
    public byte[] readBytes() {
        byte[] raw = new byte[readCount()];
        System.arraycopy(bytes, position, raw, 0, raw.length);
        position += raw.length;
        return raw;
    }

    /** Reads {@code length} bytes. */
    public byte[] readRaw(int length) {
        int start = take(length);
        byte[] raw = new byte[length];
        System.arraycopy(bytes, start, raw, 0, length);
        return raw;
    }

    /** Reads a value that is part of another, at most {@link #MAX_DEPTH} levels deep. */
    public <T> T readNested(Codec<T> codec) {
        if (depth == MAX_DEPTH) {
            throw new MalformedDataException("A value is nested more than " + MAX_DEPTH + " levels deep");
        }
        depth++;
        T value = codec.read(this);
        depth--;
        return value;
    }

    /** Returns the number of bytes not yet read. */
    public int remaining() {
        return end - position;
    }

    /** Throws unless every byte has been read. */
    public void requireEnd() {
        if (position != end) {
            throw new MalformedDataException(remaining() + " bytes are left over after byte " + (position - origin));
        }
    }

    /** Moves past {@code length} bytes, and returns where they start. */
    private int take(int length) {
        int start = position;
        if (length < 0 || length > end - start) {
            throw cutShort(length);
        }
        position = start + length;
        return start;
    }

    private MalformedDataException cutShort(long length) {
        return new MalformedDataException("The data is cut short: " + Long.toUnsignedString(length)
                + " bytes are needed at byte " + (position - origin) + " and " + remaining() + " remain");
    }
}
