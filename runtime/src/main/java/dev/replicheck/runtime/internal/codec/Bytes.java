package dev.replicheck.runtime.internal.codec;

import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** An array of bytes as a key. Nobody changes the array once it is wrapped. */
public final class Bytes implements Comparable<Bytes> {
    public static final byte[] NONE = {};

    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private final byte[] array;
    // The bytes themselves if they fit, as most keys do, and otherwise a negative hash of them.
    private final long fingerprint;
    private final int hash;

    public Bytes(byte[] array) {
        this.array = array;
        fingerprint = fingerprintOf(array, 0, array.length);
        hash = hashOf(fingerprint);
    }

    /** Returns the hash code that a part of an array would have. */
    public static int hashOf(byte[] array, int from, int to) {
        return hashOf(fingerprintOf(array, from, to));
    }

    /** Returns the four bytes from an index as an unsigned number, the lowest first. */
    public static long unsignedIntAt(byte[] array, int at) {
        return (array[at] & 0xFF)
                | (array[at + 1] & 0xFF) << 8
                | (array[at + 2] & 0xFF) << 16
                | (array[at + 3] & 0xFFL) << 24;
    }

    /** Writes a number from an index, the lowest byte first, where there are zeros so far. */
    public static void putUnsigned(byte[] array, int at, int number) {
        for (int i = at, rest = number; rest != 0; i++, rest >>>= Byte.SIZE) {
            array[i] = (byte) rest;
        }
    }

    public byte[] array() {
        return array;
    }

    // Being comparable keeps a HashMap from breaking ties between colliding keys by identity hash.
    @Override
    public int compareTo(Bytes other) {
        return Arrays.compareUnsigned(array, other.array);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Bytes bytes
                && fingerprint == bytes.fingerprint
                && (fingerprint >= 0 || Arrays.equals(array, bytes.array));
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        return HexFormat.of().formatHex(array);
    }

    private static long fingerprintOf(byte[] array, int from, int to) {
        long bits = (long) to - from;
        if (bits < Long.BYTES) {
            for (int i = from; i < to; i++) {
                bits = bits << Byte.SIZE | (array[i] & 0xFF);
            }
            return bits;
        }
        for (int i = from; i < to; i++) {
            bits += array[i];
            bits = (bits ^ (bits >>> 32)) * GOLDEN_RATIO;
        }
        return bits | Long.MIN_VALUE;
    }

    private static int hashOf(long fingerprint) {
        return (int) (((fingerprint ^ (fingerprint >>> 32)) * GOLDEN_RATIO) >>> 32);
    }
}
