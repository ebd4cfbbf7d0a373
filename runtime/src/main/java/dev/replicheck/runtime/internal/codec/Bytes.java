package dev.replicheck.runtime.internal.codec;

import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** An array of bytes as a key. Nobody changes the array once it is wrapped. */
public final class Bytes implements Comparable<Bytes> {
    public static final byte[] NONE = {};

    private final byte[] array;
    private final int hash;

    public Bytes(byte[] array) {
        this.array = array;
        this.hash = Arrays.hashCode(array);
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
        return other instanceof Bytes bytes && hash == bytes.hash && Arrays.equals(array, bytes.array);
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        return HexFormat.of().formatHex(array);
    }
}
