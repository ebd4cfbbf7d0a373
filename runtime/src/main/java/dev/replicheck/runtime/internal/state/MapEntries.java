package dev.replicheck.runtime.internal.state;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.codec.ValueTooLargeException;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.codec.ValueType;
import dev.replicheck.runtime.internal.wire.MapBody;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A map's entries, as objects and as the bytes of their last write. Until the codecs are known, keys and values are
 * compared as objects.
 */
final class MapEntries<K, V> {

    /**
     * One key with its value. A write replaces it.
     *
     * @param identity the encoded key, or the key itself until the codecs are known
     */
    record EncodedEntry<K, V>(Object identity, K key, V value, byte[] valueBytes) {
        private static final Bytes NO_KEY = new Bytes(Bytes.NONE);

        Bytes keyBytes() {
            return identity instanceof Bytes bytes ? bytes : NO_KEY;
        }

        int encodedBytes() {
            return MapBody.ENTRY_OVERHEAD_BYTES + keyBytes().array().length + valueBytes.length;
        }
    }

    private final Map<Object, EncodedEntry<K, V>> entries = new LinkedHashMap<>();
    private @Nullable ValueType<Object> keys;
    private @Nullable ValueType<Object> values;
    private int encodedBytes = MapBody.HEADER_BYTES;

    void useCodecs(ValueType<Object> keyType, ValueType<Object> valueType) {
        keys = keyType;
        values = valueType;
        if (size() == 0) {
            return;
        }
        List<EncodedEntry<K, V>> encoded =
                all().stream().map(entry -> encode(entry.key(), entry.value())).toList();
        entries.clear();
        encodedBytes = MapBody.HEADER_BYTES;
        encoded.forEach(this::put);
    }

    /** Returns an entry that is not in the map yet. A mutable key is copied, so that the caller can use it again. */
    EncodedEntry<K, V> encode(K key, V value) {
        Object identity = identity(key);
        K kept = keys != null && keys.mutable() ? decodeKey((Bytes) identity) : key;
        return new EncodedEntry<>(identity, kept, value, values == null ? Bytes.NONE : values.encode(value));
    }

    @SuppressWarnings("unchecked") // The codecs are those of the field's own type arguments.
    EncodedEntry<K, V> decode(Bytes key, byte[] value, @Nullable EncodedEntry<K, V> present) {
        K decodedKey = present != null ? present.key() : decodeKey(key);
        return new EncodedEntry<>(key, decodedKey, (V) requireNonNull(values).decode(value), value);
    }

    /** Returns the value as it was written, even if the object has been changed in place since. */
    V valueAsWritten(EncodedEntry<K, V> entry) {
        return values != null && values.mutable()
                ? decode(entry.keyBytes(), entry.valueBytes(), entry).value()
                : entry.value();
    }

    @Nullable
    EncodedEntry<K, V> find(@Nullable Object key) {
        if (key == null || (keys != null && !keys.raw().isInstance(key))) {
            return null;
        }
        try {
            return entries.get(identity(key));
        } catch (ValueTooLargeException e) {
            return null;
        }
    }

    @Nullable
    EncodedEntry<K, V> withIdentity(Object identity) {
        return entries.get(identity);
    }

    /** Returns the test for whether an entry has this value. */
    Predicate<EncodedEntry<K, V>> hasValue(@Nullable Object value) {
        if (values == null) {
            return entry -> Objects.deepEquals(entry.value(), value);
        }
        try {
            byte[] bytes = value != null && values.raw().isInstance(value) ? values.encode(value) : null;
            return entry -> Arrays.equals(entry.valueBytes(), bytes);
        } catch (ValueTooLargeException e) {
            return entry -> false;
        }
    }

    boolean sameValue(EncodedEntry<K, V> one, EncodedEntry<K, V> other) {
        return values == null
                ? Objects.deepEquals(one.value(), other.value())
                : Arrays.equals(one.valueBytes(), other.valueBytes());
    }

    /** Returns by how much putting the entry would change {@link #encodedBytes}. */
    int growth(EncodedEntry<K, V> entry) {
        EncodedEntry<K, V> present = entries.get(entry.identity());
        return entry.encodedBytes() - (present == null ? 0 : present.encodedBytes());
    }

    @Nullable
    EncodedEntry<K, V> put(EncodedEntry<K, V> entry) {
        EncodedEntry<K, V> previous = entries.put(entry.identity(), entry);
        encodedBytes += entry.encodedBytes() - (previous == null ? 0 : previous.encodedBytes());
        return previous;
    }

    void remove(EncodedEntry<K, V> entry) {
        entries.remove(entry.identity());
        encodedBytes -= entry.encodedBytes();
    }

    /** Returns a copy that the caller may keep and sort. */
    List<EncodedEntry<K, V>> all() {
        return new ArrayList<>(entries.values());
    }

    /** Is {@link #all} in an order that follows from the salt, unless that is 0. */
    List<EncodedEntry<K, V>> scrambled(long salt) {
        List<EncodedEntry<K, V>> all = all();
        if (salt != 0 && all.size() > 1) {
            all.sort(Comparator.comparingLong(entry -> scramble(entry.keyBytes().hashCode() + salt)));
        }
        return all;
    }

    int size() {
        return entries.size();
    }

    int encodedBytes() {
        return encodedBytes;
    }

    @SuppressWarnings("unchecked") // The codec is that of the field's own type argument.
    private K decodeKey(Bytes key) {
        return (K) requireNonNull(keys).decode(key.array());
    }

    private static long scramble(long value) {
        long mixed = (value ^ (value >>> 32)) * 0x9E3779B97F4A7C15L;
        return (mixed ^ (mixed >>> 29)) * 0xBF58476D1CE4E5B9L;
    }

    private Object identity(Object key) {
        if (keys != null) {
            return new Bytes(keys.encode(key));
        }
        return key instanceof byte[] array ? new Bytes(array.clone()) : key;
    }
}
