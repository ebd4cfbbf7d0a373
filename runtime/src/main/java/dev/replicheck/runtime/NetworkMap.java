package dev.replicheck.runtime;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.internal.state.MapField;
import dev.replicheck.runtime.internal.state.ReplicatedField;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A replicated map, declared as a final field of a {@link NetworkBehaviour}. Every copy can read it. Only the authority
 * can write: anywhere else a write changes nothing and logs a warning.
 *
 * <p>Keys and values are never null and are compared by their encoded bytes. The order of iteration is unspecified and
 * differs between copies. The views are read-only, and an iterator is not disturbed by writes.
 *
 * @param <K> the type of keys
 * @param <V> the type of values
 */
public final class NetworkMap<K, V> extends AbstractMap<K, V> {
    /** The default for the most that {@link #encodedBytes} may reach. */
    public static final int DEFAULT_LIMIT_BYTES = 61_440;

    static {
        ReplicatedField.ACCESS.grant(NetworkMap.class, it -> it.core);
    }

    private final MapField<K, V> core;

    /** Creates an empty map with the default limit. */
    public NetworkMap() {
        this(DEFAULT_LIMIT_BYTES);
    }

    /** Creates an empty map whose {@link #encodedBytes} stay within {@code limitBytes}, which is at most 8 MiB. */
    public NetworkMap(int limitBytes) {
        core = new MapField<>(limitBytes);
    }

    /**
     * Adds or replaces a key. Writing an equal value does nothing.
     *
     * @throws IllegalStateException if the map would pass its limit, or the key or value 65,535 bytes
     */
    @Override
    public @Nullable V put(K key, V value) {
        return core.put(key, value);
    }

    /**
     * Adds a key.
     *
     * @throws IllegalArgumentException if the key is present
     * @throws IllegalStateException as {@link #put} does
     */
    public void add(K key, V value) {
        if (core.mayWrite()) {
            if (containsKey(key)) {
                throw new IllegalArgumentException(core.name() + " already has the key " + key);
            }
            core.put(key, value);
        }
    }

    /**
     * Returns whether writing a key would replace nothing. Unlike {@link #containsKey}, it counts a value that this build
     * is not shown because it has a constant of another build's. So look for an empty slot with this.
     */
    public boolean isFree(K key) {
        return core.isFree(key);
    }

    /** Is {@link #put}, but returns false without a warning where this copy cannot write or a limit would be passed. */
    public boolean trySet(K key, V value) {
        return core.trySet(key, value);
    }

    /** Writes all of the entries, or none if a limit would be passed. */
    @Override
    public void putAll(Map<? extends K, ? extends V> entries) {
        core.setAll(entries.entrySet());
    }

    /** Removes a key and returns its value; null if it was absent, or this copy cannot write. */
    @Override
    public @Nullable V remove(@Nullable Object key) {
        return core.remove(key);
    }

    @Override
    public boolean remove(@Nullable Object key, @Nullable Object value) {
        return core.holds(key, value) && core.remove(key) != null;
    }

    @Override
    public void clear() {
        core.clear();
    }

    /**
     * Encodes and sends a value again after it was changed in place. It raises no event on the authority.
     *
     * @throws IllegalArgumentException if the key is absent
     * @throws IllegalStateException as {@link #put} does
     */
    public void setDirty(K key) {
        core.setDirty(key);
    }

    /**
     * Replaces the players who get this map. It is a write.
     *
     * @throws IllegalStateException unless the field is {@code @VisibleTo(CHOSEN)}, or for more than 1,024 players
     */
    public void showTo(Collection<String> players) {
        core.showTo(players);
    }

    /**
     * Listens to every change: on the authority at each write, on a proxy to the net changes of each tick. A listener
     * added in {@code onNetworkSpawn} first gets {@code ADDED} for the entries that are present.
     */
    public Subscription onChanged(Consumer<? super MapChange<K, V>> listener) {
        return core.subscribe(listener);
    }

    /**
     * Returns the size of the whole map on the wire: 6 bytes, and for each entry 5 bytes, its key and its value.
     *
     * @throws IllegalStateException in a constructor, where the codecs are not known yet
     */
    public int encodedBytes() {
        return core.encodedBytes();
    }

    @Override
    public @Nullable V get(@Nullable Object key) {
        return core.get(key);
    }

    @Override
    public boolean containsKey(@Nullable Object key) {
        return core.peek(key) != null;
    }

    @Override
    public boolean containsValue(@Nullable Object value) {
        return core.containsValue(value);
    }

    @Override
    public int size() {
        return core.size();
    }

    @Override
    public Set<Entry<K, V>> entrySet() {
        return Collections.unmodifiableSet(new AbstractSet<>() {
            @Override
            public Iterator<Entry<K, V>> iterator() {
                return core.entries().iterator();
            }

            @Override
            public boolean contains(@Nullable Object other) {
                return other instanceof Entry<?, ?> entry && core.holds(entry.getKey(), entry.getValue());
            }

            @Override
            public int size() {
                return core.size();
            }
        });
    }

    @Override
    public void forEach(BiConsumer<? super K, ? super V> action) {
        core.forEach(requireNonNull(action));
    }

    @Override
    public Set<K> keySet() {
        return Collections.unmodifiableSet(super.keySet());
    }

    @Override
    public Collection<V> values() {
        return Collections.unmodifiableCollection(super.values());
    }

    @Override
    public boolean replace(K key, V oldValue, V newValue) {
        return core.holds(key, oldValue) && core.mayWrite() && core.put(key, newValue) != null;
    }

    @Override
    public void replaceAll(BiFunction<? super K, ? super V, ? extends V> function) {
        if (core.mayWrite()) {
            // Not a map, whose keys' hash codes a client could choose to collide.
            List<Entry<K, V>> replaced = new ArrayList<>();
            forEach((key, value) -> replaced.add(new SimpleImmutableEntry<>(key, function.apply(key, value))));
            core.setAll(replaced);
        }
    }

    // Map's defaults would report a value as stored on a copy that ignored the write.
    @Override
    public @Nullable V compute(K key, BiFunction<? super K, ? super @Nullable V, ? extends @Nullable V> function) {
        return core.mayWrite() ? super.compute(key, function) : get(key);
    }

    @Override
    public @Nullable V computeIfAbsent(K key, Function<? super K, ? extends @Nullable V> function) {
        return containsKey(key) || core.mayWrite() ? super.computeIfAbsent(key, function) : null;
    }

    @Override
    public @Nullable V computeIfPresent(K key, BiFunction<? super K, ? super V, ? extends @Nullable V> function) {
        return containsKey(key) && core.mayWrite() ? super.computeIfPresent(key, function) : get(key);
    }

    @Override
    public @Nullable V merge(K key, V value, BiFunction<? super V, ? super V, ? extends @Nullable V> function) {
        return core.mayWrite() ? super.merge(key, value, function) : get(key);
    }
}
