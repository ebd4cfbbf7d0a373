package dev.replicheck.runtime.internal.state;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.codec.ValueTooLargeException;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.codec.ValueType;
import dev.replicheck.runtime.internal.wire.MapBody;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A map's entries, as objects and as the bytes of their last write. Until the codecs are known, keys and values are
 * compared as objects.
 */
@SuppressWarnings("unchecked") // The codecs are those of the field's own type arguments.
final class MapEntries<K, V> {
    // Keys of these types are equal just when their bytes are, and they are comparable, should their hashes collide.
    private static final List<Class<?>> PLAIN_KEYS = List.of(Integer.class, String.class, Long.class, UUID.class);

    // Room for the place of any entry of the largest map.
    private static final long PLACE_MASK = (1 << 24) - 1;

    /** One key with its value. A write replaces it. */
    static final class EncodedEntry<K, V> {
        /** The key itself if it is plain or the codecs are not known, and otherwise its bytes. */
        final Object identity;

        final K key;
        final V value;
        /** The entry as a {@link MapBody} has it. */
        final byte[] bytes;
        // That of the key's bytes, or 0 until an iteration needs it.
        private int keyHash;

        EncodedEntry(Object identity, K key, V value, byte[] bytes) {
            this.identity = identity;
            this.key = key;
            this.value = value;
            this.bytes = bytes;
        }

        Bytes keyBytes() {
            return new Bytes(bytes.length == 0 ? bytes : MapBody.keyOf(bytes));
        }
    }

    private final Map<Object, EncodedEntry<K, V>> entries = new LinkedHashMap<>();
    private @Nullable ValueType<Object> keys;
    private @Nullable ValueType<Object> values;
    private boolean keysArePlain;
    private int encodedBytes = MapBody.HEADER_BYTES;
    // Kept until the next write. Nobody changes the array, so an iteration is not disturbed by one.
    private EncodedEntry<K, V> @Nullable [] scrambled;

    void useCodecs(ValueType<Object> keyType, ValueType<Object> valueType) {
        keys = keyType;
        values = valueType;
        keysArePlain = !keyType.custom()
                && (PLAIN_KEYS.contains(keyType.raw()) || keyType.raw().isEnum());
        if (!entries.isEmpty()) {
            EncodedEntry<K, V>[] all = all();
            for (int i = 0; i < all.length; i++) {
                all[i] = encode(all[i].key, all[i].value);
            }
            // A constructor may have written them from a Map.of, whose order differs between runs.
            Arrays.sort(all, Comparator.comparing(EncodedEntry::keyBytes));
            entries.clear();
            encodedBytes = MapBody.HEADER_BYTES;
            for (EncodedEntry<K, V> entry : all) {
                put(entry);
            }
        }
    }

    /** Returns an entry that is not in the map yet. A mutable key is copied, so that the caller can use it again. */
    EncodedEntry<K, V> encode(K key, V value) {
        if (keys == null || values == null) {
            return new EncodedEntry<>(identityOf(key), key, value, Bytes.NONE);
        }
        byte[] keyBytes = keys.encode(key);
        return new EncodedEntry<>(
                keysArePlain ? key : new Bytes(keyBytes),
                keys.mutable() ? (K) keys.decode(keyBytes) : key,
                value,
                MapBody.entry(keyBytes, values.encode(value)));
    }

    /** Returns the identity of the key in an entry of a body. */
    Object identityIn(byte[] bytes) {
        return keysArePlain ? MapBody.readKey(bytes, requireNonNull(keys)) : new Bytes(MapBody.keyOf(bytes));
    }

    /** Returns the change that an entry of a body makes: the key's new entry, or for a removal just its identity. */
    Object decode(byte[] bytes) {
        Object identity = identityIn(bytes);
        if (MapBody.isRemoval(bytes)) {
            return identity;
        }
        V value = (V) MapBody.readValue(bytes, requireNonNull(values));
        if (keysArePlain) {
            return new EncodedEntry<>(identity, (K) identity, value, bytes);
        }
        EncodedEntry<K, V> present = entries.get(identity);
        return present != null
                ? new EncodedEntry<>(present.identity, present.key, value, bytes)
                : new EncodedEntry<>(identity, (K) MapBody.readKey(bytes, requireNonNull(keys)), value, bytes);
    }

    /** Returns a mutable value as it was written, since the object may have been changed in place. */
    V valueAsWritten(EncodedEntry<K, V> entry) {
        return (V) MapBody.readValue(entry.bytes, requireNonNull(values));
    }

    @Nullable
    EncodedEntry<K, V> find(@Nullable Object key) {
        if (keysArePlain) {
            return entries.get(key);
        }
        try {
            return key == null || (keys != null && !keys.raw().isInstance(key)) ? null : entries.get(identityOf(key));
        } catch (ValueTooLargeException e) {
            return null;
        }
    }

    @Nullable
    EncodedEntry<K, V> withIdentity(Object identity) {
        return entries.get(identity);
    }

    /** Returns whether one of these entries has the value. */
    boolean anyHas(List<EncodedEntry<K, V>> candidates, @Nullable Object value) {
        byte[] bytes;
        try {
            bytes = values != null && value != null && values.raw().isInstance(value) ? values.encode(value) : null;
        } catch (ValueTooLargeException e) {
            return false;
        }
        for (EncodedEntry<K, V> entry : candidates) {
            if (values == null
                    ? Objects.deepEquals(entry.value, value)
                    : Arrays.equals(MapBody.valueOf(entry.bytes), bytes)) {
                return true;
            }
        }
        return false;
    }

    boolean sameValue(EncodedEntry<K, V> one, EncodedEntry<K, V> other) {
        return values == null ? Objects.deepEquals(one.value, other.value) : Arrays.equals(one.bytes, other.bytes);
    }

    /** Returns by how much putting the entry would change {@link #encodedBytes}. */
    int growth(EncodedEntry<K, V> entry) {
        EncodedEntry<K, V> present = entries.get(entry.identity);
        return entry.bytes.length - (present == null ? 0 : present.bytes.length);
    }

    @Nullable
    EncodedEntry<K, V> put(EncodedEntry<K, V> entry) {
        EncodedEntry<K, V> previous = entries.put(entry.identity, entry);
        encodedBytes += entry.bytes.length;
        if (previous != null) {
            encodedBytes -= previous.bytes.length;
            entry.keyHash = previous.keyHash;
        }
        scrambled = null;
        return previous;
    }

    @Nullable
    EncodedEntry<K, V> remove(Object identity) {
        EncodedEntry<K, V> previous = entries.remove(identity);
        encodedBytes -= previous == null ? 0 : previous.bytes.length;
        scrambled = null;
        return previous;
    }

    /** Returns the entries of this instant, oldest key first. */
    EncodedEntry<K, V>[] all() {
        return (EncodedEntry<K, V>[]) entries.values().toArray(new EncodedEntry<?, ?>[entries.size()]);
    }

    /** Is {@link #all} in an order that follows from the keys and the salt, unless that is 0. */
    EncodedEntry<K, V>[] scrambled(long salt) {
        if (salt == 0) {
            return all();
        }
        if (scrambled == null) {
            EncodedEntry<K, V>[] all = all();
            long[] ranks = new long[all.length];
            for (int i = 0; i < all.length; i++) {
                if (all[i].keyHash == 0) {
                    all[i].keyHash = MapBody.hashOfKey(all[i].bytes);
                }
                long rank = all[i].keyHash + salt;
                rank = (rank ^ (rank >>> 32)) * 0x9E3779B97F4A7C15L;
                ranks[i] = ((rank ^ (rank >>> 29)) * 0xBF58476D1CE4E5B9L & ~PLACE_MASK) | i;
            }
            Arrays.sort(ranks);
            scrambled = all.clone();
            for (int i = 0; i < all.length; i++) {
                scrambled[i] = all[(int) (ranks[i] & PLACE_MASK)];
            }
        }
        return scrambled;
    }

    int size() {
        return entries.size();
    }

    int encodedBytes() {
        return encodedBytes;
    }

    private Object identityOf(Object key) {
        if (keys != null) {
            return new Bytes(keys.encode(key));
        }
        return key instanceof byte[] array ? new Bytes(array.clone()) : key;
    }
}
