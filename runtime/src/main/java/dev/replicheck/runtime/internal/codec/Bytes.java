package dev.replicheck.runtime.internal.codec;

import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** An array of bytes as a key. Nobody changes the array once it is wrapped. */
public final class Bytes implements Comparable<Bytes> {
    public static final byte[] NONE = {};

    private final byte[] array;
    // The bytes themselves if they fit, as most keys do, and otherwise a negative hash of them.
    private final long fingerprint;

    public Bytes(byte[] array) {
        this.array = array;
        this.fingerprint = fingerprintOf(array);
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
        return (int) (mix(fingerprint) >>> Integer.SIZE);
    }

    @Override
    public String toString() {
        return HexFormat.of().formatHex(array);
    }

    private static long fingerprintOf(byte[] array) {
        boolean fits = array.length < Long.BYTES;
        long bits = array.length;
        for (byte next : array) {
            bits = fits ? bits << Byte.SIZE | (next & 0xFF) : mix(bits + next);
        }
        return fits ? bits : bits | Long.MIN_VALUE;
    }

    private static long mix(long value) {
        return (value ^ (value >>> 32)) * 0x9E3779B97F4A7C15L;
    }
}
