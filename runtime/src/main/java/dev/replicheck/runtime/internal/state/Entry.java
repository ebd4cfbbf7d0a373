package dev.replicheck.runtime.internal.state;

import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.wire.MapBody;

/** One key of a map with its value. A write replaces it. */
final class Entry<K, V> {
    private static final Bytes NO_KEY = new Bytes(Bytes.NONE);

    private final Object identity;
    private final long fingerprint;
    private final int encodedBytes;
    private final K key;
    private final V value;
    private final byte[] valueBytes;

    /** When its key came into the table. */
    long order;

    /** The identity is the encoded key, or the key itself until the codecs are known. */
    Entry(Object identity, K key, V value, byte[] valueBytes) {
        this.identity = identity;
        this.key = key;
        this.value = value;
        this.valueBytes = valueBytes;
        fingerprint = fingerprintOf(identity);
        encodedBytes = MapBody.ENTRY_OVERHEAD_BYTES + keyBytes().array().length + valueBytes.length;
    }

    static long fingerprintOf(Object identity) {
        return identity instanceof Bytes bytes ? bytes.fingerprint() : identity.hashCode() | Long.MIN_VALUE;
    }

    boolean isFor(Object other, long itsFingerprint) {
        return fingerprint == itsFingerprint && (Bytes.isExact(fingerprint) || identity.equals(other));
    }

    Object identity() {
        return identity;
    }

    long fingerprint() {
        return fingerprint;
    }

    K key() {
        return key;
    }

    V value() {
        return value;
    }

    Bytes keyBytes() {
        return identity instanceof Bytes bytes ? bytes : NO_KEY;
    }

    byte[] valueBytes() {
        return valueBytes;
    }

    int encodedBytes() {
        return encodedBytes;
    }
}
