package dev.replicheck.runtime.internal.state;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.MapChange;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.Subscription;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.codec.ValueTooLargeException;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.probe.CopyProbe;
import dev.replicheck.runtime.internal.probe.FieldInfo;
import dev.replicheck.runtime.internal.wire.FieldData;
import dev.replicheck.runtime.internal.wire.FieldKind;
import dev.replicheck.runtime.internal.wire.MapBody;
import dev.replicheck.runtime.internal.wire.Viewers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The core of a {@link NetworkMap}: who may write, the limit, what is still to be sent, and the events. */
public final class MapSlot<K, V> extends Slot {
    private static final int MAX_LIMIT_BYTES = 8 << 20;

    private final int limitBytes;
    private final Listeners<MapChange<K, V>> listeners = new Listeners<>();
    private final MapEntries<K, V> entries = new MapEntries<>();
    private final UnsentKeys unsent = new UnsentKeys();

    public MapSlot(int limitBytes) {
        if (limitBytes < MapBody.HEADER_BYTES || limitBytes > MAX_LIMIT_BYTES) {
            throw new IllegalArgumentException("A map's limit must be from " + MapBody.HEADER_BYTES + " to "
                    + MAX_LIMIT_BYTES + " bytes, not " + limitBytes);
        }
        this.limitBytes = limitBytes;
    }

    public int size() {
        return entries.size();
    }

    public @Nullable V get(@Nullable Object key) {
        Entry<K, V> entry = entries.find(key);
        if (entry == null) {
            return null;
        }
        handedOut(entry.key());
        return entry.value();
    }

    /** Is {@link #get} for a caller that will not let game code change the value in the map. */
    public @Nullable V peek(@Nullable Object key) {
        Entry<K, V> entry = entries.find(key);
        return entry == null ? null : entry.value();
    }

    public boolean holds(@Nullable Object key, @Nullable Object value) {
        Entry<K, V> entry = entries.find(key);
        return entry != null && entries.hasValue(value).test(entry);
    }

    public boolean containsValue(@Nullable Object value) {
        return entries.all().stream().anyMatch(entries.hasValue(value));
    }

    /** Returns the entries of this instant, in this copy's order. */
    public List<Map.Entry<K, V>> entries() {
        List<Map.Entry<K, V>> view = new ArrayList<>(entries.size());
        for (Entry<K, V> entry : inIterationOrder()) {
            handedOut(entry.key());
            view.add(Map.entry(entry.key(), entry.value()));
        }
        return view;
    }

    public int encodedBytes() {
        if (!isPrepared()) {
            throw new IllegalStateException(
                    "A map's size is not known in a constructor: ask in the spawn's initialiser");
        }
        return entries.encodedBytes();
    }

    /** Writes a key, and returns whether this copy may. */
    public boolean set(K key, V value) {
        requireNoNull(key, value);
        if (!mayWrite()) {
            return false;
        }
        store(encodeWithinLimit(key, value));
        events().drain();
        return true;
    }

    public boolean trySet(K key, V value) {
        requireNoNull(key, value);
        if (!canWrite()) {
            return false;
        }
        try {
            store(encodeWithinLimit(key, value));
        } catch (ValueTooLargeException e) {
            return false;
        }
        events().drain();
        return true;
    }

    public void setAll(Map<? extends K, ? extends V> source) {
        source.forEach(this::requireNoNull);
        if (!mayWrite()) {
            return;
        }
        Map<Object, Entry<K, V>> distinct = new LinkedHashMap<>();
        source.forEach((key, value) -> {
            Entry<K, V> entry = entries.encode(key, value);
            distinct.put(entry.identity(), entry);
        });
        requireRoom(distinct.values().stream().mapToLong(entries::growth).sum());
        // In key order, since the order of a Map.of differs between runs.
        distinct.values().stream().sorted(Comparator.comparing(Entry::keyBytes)).forEach(this::store);
        events().drain();
    }

    /** Throws unless the map could hold exactly these entries. */
    public void requireRoomFor(Map<? extends K, ? extends V> all) {
        long bytes = MapBody.HEADER_BYTES;
        for (Map.Entry<? extends K, ? extends V> entry : all.entrySet()) {
            bytes += entries.encode(entry.getKey(), entry.getValue()).encodedBytes();
        }
        requireRoom(bytes - entries.encodedBytes());
    }

    public @Nullable V remove(@Nullable Object key) {
        Entry<K, V> entry = mayWrite() ? entries.find(key) : null;
        if (entry == null) {
            return null;
        }
        discard(entry);
        events().drain();
        return entry.value();
    }

    public void clear() {
        if (mayWrite()) {
            inIterationOrder().forEach(this::discard);
            events().drain();
        }
    }

    public void setDirty(K key) {
        if (!mayWrite()) {
            return;
        }
        Entry<K, V> entry = entries.find(key);
        if (entry == null) {
            throw new IllegalArgumentException(name() + " has no key " + key + " to set dirty");
        }
        Entry<K, V> fresh = encodeWithinLimit(key, entry.value());
        entries.put(fresh);
        if (replica() != null) {
            unsent.resend(fresh.keyBytes());
        }
        changed();
        probe().touched(id(), key, CopyProbe.Touch.MARKED_DIRTY);
    }

    public Subscription subscribe(Consumer<? super MapChange<K, V>> code) {
        Replica replica = replica();
        Listeners<MapChange<K, V>>.Listener listener = listeners.add(code, replica != null && replica.isOpen());
        if (replica != null && replica.isSpawning()) {
            for (Entry<K, V> entry : inIterationOrder()) {
                MapChange<K, V> present = new MapChange<>(MapChange.Kind.ADDED, entry.key(), null, entry.value());
                post(() -> tell(listener, entry.key(), present));
            }
        }
        return listener;
    }

    @Override
    public FieldData whole() {
        List<MapBody.Change> changes = new ArrayList<>(entries.size());
        entries.all().forEach(entry -> changes.add(new MapBody.Change(entry.keyBytes(), entry.valueBytes())));
        return data(new MapBody(true, changes));
    }

    /** Returns the net changes since the last seal, or null if there are none. */
    @Nullable
    FieldData changes() {
        List<MapBody.Change> changes = unsent.net(key -> bytesOf(entries.withIdentity(key)));
        return changes.isEmpty() ? null : data(new MapBody(false, changes));
    }

    @Override
    Runnable stage(FieldData data, Arrival arrival) {
        if (data.kind() != FieldKind.MAP) {
            throw new MalformedDataException(name() + " is a map, but the data is not");
        }
        MapPatch<K, V> patch = MapPatch.of(MapBody.decode(data.body()), entries);
        return () -> {
            for (Entry<K, V> entry : patch.removals()) {
                entries.remove(entry);
                probe().touched(id(), entry.key(), CopyProbe.Touch.RECEIVED);
                raise(entry, null);
            }
            for (Entry<K, V> entry : patch.writes()) {
                probe().touched(id(), entry.key(), CopyProbe.Touch.RECEIVED);
                raise(entries.put(entry), entry);
            }
        };
    }

    @Override
    void encodeContents() {
        entries.useCodecs(requireNonNull(layout().keys()), layout().values());
        requireWithinLimit(entries.encodedBytes());
    }

    @Override
    void seal() {
        unsent.clear();
    }

    @Override
    int maxBytes() {
        return limitBytes;
    }

    @Override
    FieldInfo describe(Object object) {
        return new FieldInfo(
                id(),
                name(),
                layout().field(),
                object,
                layout().keys(),
                layout().values(),
                Bytes.NONE,
                false,
                false,
                0);
    }

    @Override
    Listeners<?> listeners() {
        return listeners;
    }

    private Entry<K, V> encodeWithinLimit(K key, V value) {
        Entry<K, V> entry = entries.encode(key, value);
        requireRoom(entries.growth(entry));
        return entry;
    }

    private void store(Entry<K, V> entry) {

        Entry<K, V> previous = entries.put(entry);
        handedOut(entry.key());
        if (previous == null || !entries.sameValue(previous, entry)) {
            written(previous, entry);
        }
        probe().wrote(id(), entry.key(), entry.value());
    }

    private void discard(Entry<K, V> entry) {
        entries.remove(entry);
        written(entry, null);
        probe().wrote(id(), entry.key(), null);
    }

    private void written(@Nullable Entry<K, V> before, @Nullable Entry<K, V> after) {
        Bytes key = requireNonNull(after != null ? after : before).keyBytes();
        if (replica() != null) {
            unsent.changed(key, bytesOf(before));
        }
        changed();
        raise(before, after);
    }

    private void raise(@Nullable Entry<K, V> before, @Nullable Entry<K, V> after) {
        Entry<K, V> either = requireNonNull(after != null ? after : before);
        raise(
                listeners,
                either.key(),
                () -> new MapChange<>(
                        before == null
                                ? MapChange.Kind.ADDED
                                : after == null ? MapChange.Kind.REMOVED : MapChange.Kind.UPDATED,
                        either.key(),
                        before == null ? null : entries.valueAsWritten(before),
                        after == null ? null : after.value()));
    }

    private List<Entry<K, V>> inIterationOrder() {
        Replica replica = replica();
        return entries.scrambled(replica == null ? 0 : replica.host().iterationSalt());
    }

    private void requireNoNull(@Nullable K key, @Nullable V value) {
        if (key == null || value == null) {
            throw new NullPointerException("A null " + (key == null ? "key" : "value") + " cannot be put in " + name());
        }
    }

    private void requireRoom(long growth) {
        // A map that was restored under a lower limit still takes writes that do not grow it.
        if (isPrepared() && growth > 0) {
            requireWithinLimit(entries.encodedBytes() + growth);
        }
    }

    private void requireWithinLimit(long total) {
        if (total > limitBytes) {
            throw new ValueTooLargeException(
                    name() + " would take " + total + " bytes, which passes its limit of " + limitBytes);
        }
    }

    private FieldData data(MapBody body) {
        return new FieldData(id(), FieldKind.MAP, Viewers.EVERYONE, body.encode());
    }

    private static byte @Nullable [] bytesOf(@Nullable Entry<?, ?> entry) {
        return entry == null ? null : entry.valueBytes();
    }
}
