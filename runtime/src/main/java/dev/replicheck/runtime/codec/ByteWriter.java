package dev.replicheck.runtime.codec;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** A growing array of bytes. Numbers are little-endian. */
public final class ByteWriter {
    private static final int MAX_STRING_BYTES = 0xFFFF - 1;

    private byte[] bytes = new byte[64];
    private int size;
    private int depth;

    /** Creates an empty writer. */
    public ByteWriter() {}

    /** Appends the low 8 bits. */
    public void writeByte(int value) {
        if (size == bytes.length) {
            grow(1);
        }
        bytes[size++] = (byte) value;
    }

    /** Appends one byte, 0 or 1. */
    public void writeBoolean(boolean value) {
        writeByte(value ? 1 : 0);
    }

    /** Appends the low 16 bits. */
    public void writeShort(int value) {
        int at = take(Short.BYTES);
        bytes[at] = (byte) value;
        bytes[at + 1] = (byte) (value >>> 8);
    }

    /** Appends 4 bytes. */
    public void writeInt(int value) {
        int at = size;
        if (bytes.length - at < Integer.BYTES) {
            grow(Integer.BYTES);
        }
        size = at + Integer.BYTES;
        byte[] to = bytes;
        to[at] = (byte) value;
        to[at + 1] = (byte) (value >>> 8);
        to[at + 2] = (byte) (value >>> 16);
        to[at + 3] = (byte) (value >>> 24);
    }

    /** Appends 8 bytes. */
    public void writeLong(long value) {
        writeInt((int) value);
        writeInt((int) (value >>> Integer.SIZE));
    }

    /** Appends 4 bytes; the same ones for every NaN. */
    public void writeFloat(float value) {
        writeInt(Float.floatToIntBits(value));
    }

    /** Appends 8 bytes; the same ones for every NaN. */
    public void writeDouble(double value) {
        writeLong(Double.doubleToLongBits(value));
    }

    /** Appends 7 bits a byte, so that small non-negative numbers are short. */
    public void writeVarLong(long value) {
        if (bytes.length - size < 10) {
            grow(10);
        }
        int at = size;
        long rest = value;
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            bytes[at++] = (byte) (rest | 0x80);
        }
        bytes[at] = (byte) rest;
        size = at + 1;
    }

    /**
     * Appends the UTF-8 length plus one in 16 bits, then the UTF-8 bytes.
     *
     * @throws ValueTooLargeException past 65,534 bytes
     * @throws IllegalArgumentException for half of a surrogate pair, which UTF-8 cannot hold
     */
    public void writeString(String value) {
        byte[] utf8 = value.getBytes(StandardCharsets.UTF_8);
        // Half of a pair encodes as a question mark, so only a string whose bytes hold one needs a second look.
        for (byte next : utf8) {
            if (next == '?') {
                requireWholeCharacters(value);
                break;
            }
        }
        if (utf8.length > MAX_STRING_BYTES) {
            throw new ValueTooLargeException(
                    "A string of " + utf8.length + " bytes passes the limit of " + MAX_STRING_BYTES);
        }
        int at = take(Short.BYTES + utf8.length);
        bytes[at] = (byte) (utf8.length + 1);
        bytes[at + 1] = (byte) ((utf8.length + 1) >>> 8);
        System.arraycopy(utf8, 0, bytes, at + Short.BYTES, utf8.length);
    }

    /** Appends the length, then the bytes. */
    public void writeBytes(byte[] value) {
        writeVarLong(value.length);
        writeRaw(value);
    }

    /** Appends the bytes without their length. */
    public void writeRaw(byte[] value) {
        int at = take(value.length);
        System.arraycopy(value, 0, bytes, at, value.length);
    }

    /**
     * Appends a value that is part of another.
     *
     * @throws ValueTooLargeException past {@link ByteReader#MAX_DEPTH} levels
     */
    public <T> void writeNested(T value, Codec<T> codec) {
        if (depth == ByteReader.MAX_DEPTH) {
            throw new ValueTooLargeException("A value is nested more than " + ByteReader.MAX_DEPTH + " levels deep");
        }
        depth++;
        codec.write(value, this);
        depth--;
    }

    /** Returns the number of bytes written. */
    public int size() {
        return size;
    }

    /** Returns a copy of the bytes written. */
    public byte[] toByteArray() {
        byte[] copy = new byte[size];
        System.arraycopy(bytes, 0, copy, 0, size);
        return copy;
    }

    /** Makes room for {@code length} bytes, and returns where they start. */
    private int take(int length) {
        int start = size;
        if (length > bytes.length - start) {
            grow(length);
        }
        size = start + length;
        return start;
    }

    private void grow(int more) {
        bytes = Arrays.copyOf(bytes, Math.max(bytes.length * 2, size + more));
    }

    private static void requireWholeCharacters(String value) {
        for (int i = 0; i < value.length(); ) {
            int codePoint = value.codePointAt(i);
            if (codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE) {
                throw new IllegalArgumentException("A string holds half of a surrogate pair at index " + i);
            }
            i += Character.charCount(codePoint);
        }
    }
}
