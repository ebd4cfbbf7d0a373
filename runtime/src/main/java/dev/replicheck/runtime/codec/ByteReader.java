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
    private int position;
    private int depth;

    /** Creates a reader at the start of {@code bytes}, which it does not copy. */
    public ByteReader(byte[] bytes) {
        this.bytes = bytes;
    }

    /** Reads a signed byte. */
    public byte readByte() {
        require(1);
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
        return (short) readFixed(Short.BYTES);
    }

    /** Reads 4 bytes. */
    public int readInt() {
        return (int) readFixed(Integer.BYTES);
    }

    /** Reads 8 bytes. */
    public long readLong() {
        return readFixed(Long.BYTES);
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
        long value = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            byte next = readByte();
            value |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return value;
            }
        }
        throw new MalformedDataException("A number runs on for more than 10 bytes");
    }

    /** Reads what {@link ByteWriter#writeVarLong} wrote for a count of things that take a byte or more each. */
    public int readCount() {
        long count = readVarLong();
        require(count);
        return (int) count;
    }

    /** Reads what {@link ByteWriter#writeString} wrote. */
    public String readString() {
        int length = Short.toUnsignedInt(readShort()) - 1;
        if (length < 0) {
            throw new MalformedDataException("A string is null");
        }
        require(length);
        int start = position;
        position += length;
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
        return readRaw(readCount());
    }

    /** Reads {@code length} bytes. */
    public byte[] readRaw(int length) {
        require(length);
        position += length;
        return Arrays.copyOfRange(bytes, position - length, position);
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
        return bytes.length - position;
    }

    /** Throws unless every byte has been read. */
    public void requireEnd() {
        if (remaining() != 0) {
            throw new MalformedDataException(remaining() + " bytes are left over after byte " + position);
        }
    }

    private long readFixed(int length) {
        require(length);
        long value = 0;
        for (int i = 0; i < length; i++) {
            value |= (bytes[position++] & 0xFFL) << (8 * i);
        }
        return value;
    }

    private void require(long length) {
        if (length < 0 || length > remaining()) {
            throw new MalformedDataException("The data is cut short: " + Long.toUnsignedString(length)
                    + " bytes are needed at byte " + position + " and " + remaining() + " remain");
        }
    }
}
