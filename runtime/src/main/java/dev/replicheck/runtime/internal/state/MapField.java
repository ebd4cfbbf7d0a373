package dev.replicheck.runtime.internal.state;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.MapChange;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.Subscription;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.codec.ValueTooLargeException;
import dev.replicheck.runtime.internal.probe.CopyProbe;
import dev.replicheck.runtime.internal.state.EventQueue.Delivery;
import dev.replicheck.runtime.internal.state.MapEntries.EncodedEntry;
import dev.replicheck.runtime.internal.wire.FieldData;
import dev.replicheck.runtime.internal.wire.FieldKind;
import dev.replicheck.runtime.internal.wire.MapBody;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The core of a {@link NetworkMap}: who may write, the limit, what is still to be sent, and the events. */
public final class MapField<K, V> extends ReplicatedField {
    private static final int MAX_LIMIT_BYTES = 8 << 20;

    /** The entry that proxies hold for a key, null if they lack it; and whether it is sent even if its bytes turn out the same. */
    private record Sent(byte @Nullable [] entry, boolean resend) {}

    private final MapEntries<K, V> entries = new MapEntries<>();
    // By identity. Most copies never write, and have none.
    private @Nullable Map<Object, Sent> unsent;

    public MapField(int limitBytes) {
        super(limitBytes);
        if (limitBytes < MapBody.HEADER_BYTES || limitBytes > MAX_LIMIT_BYTES) {
            throw new IllegalArgumentException("A map's limit must be from " + MapBody.HEADER_BYTES + " to "
                    + MAX_LIMIT_BYTES + " bytes, not " + limitBytes);
        }
    }

    public int size() {
        return entries.size();
    }

    public @Nullable V get(@Nullable Object key) {
        EncodedEntry<K, V> entry = entries.find(key);
        if (mutable && entry != null) {
            handedOut(entry.key);
        }
        return entry == null ? null : entry.value;
    }

    /** Is {@link #get} for a caller that will not let game code change the value in the map. */
    public @Nullable V peek(@Nullable Object key) {
        EncodedEntry<K, V> entry = entries.find(key);
        return entry == null ? null : entry.value;
    }

    public boolean isFree(K key) {
        return peek(key) == null && (replica == null || !replica.dialect().hides(this, key));
    }

    public boolean holds(@Nullable Object key, @Nullable Object value) {
        EncodedEntry<K, V> entry = entries.find(key);
        return entry != null && entries.anyHas(List.of(entry), value);
    }

    public boolean containsValue(@Nullable Object value) {
        return entries.anyHas(Arrays.asList(entries.all()), value);
    }

    /** Returns the entries of this instant, in this copy's order. */
    public List<Map.Entry<K, V>> entries() {
        List<Map.Entry<K, V>> view = new ArrayList<>(entries.size());
        for (EncodedEntry<K, V> entry : handOutAll()) {
            view.add(Map.entry(entry.key, entry.value));
        }
        return view;
    }

    public void forEach(BiConsumer<? super K, ? super V> action) {
        for (EncodedEntry<K, V> entry : handOutAll()) {
            action.accept(entry.key, entry.value);
        }
    }

    public int encodedBytes() {
        if (!isPrepared()) {
            throw new IllegalStateException(
                    "A map's size is not known in a constructor: ask in the spawn's initialiser");
        }
        return entries.encodedBytes();
    }

    /** Writes a key if this copy may, and returns the value that it had. */
    public @Nullable V put(K key, V value) {
        requireNoNull(key, value);
        if (!mayWrite()) {
            return peek(key);
        }
        EncodedEntry<K, V> previous = store(encodeWithinLimit(key, value));
        wrote(key, value);
        return previous == null ? null : previous.value;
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
        wrote(key, value);
        return true;
    }

    public void setAll(Collection<? extends Map.Entry<? extends K, ? extends V>> source) {
        for (Map.Entry<? extends K, ? extends V> given : source) {
            requireNoNull(given.getKey(), given.getValue());
        }
        if (!mayWrite()) {
            return;
        }
        Map<Object, EncodedEntry<K, V>> distinct = new LinkedHashMap<>();
        for (Map.Entry<? extends K, ? extends V> given : source) {
            EncodedEntry<K, V> entry = entries.encode(given.getKey(), given.getValue());
            distinct.put(entry.identity, entry);
        }
        List<EncodedEntry<K, V>> sorted = new ArrayList<>(distinct.values());
        requireRoom(sorted.stream().mapToLong(entries::growth).sum());
        // In key order, since the order of a Map.of differs between runs.
        sorted.sort(Comparator.comparing(EncodedEntry::keyBytes));
        sorted.forEach(this::store);
        for (EncodedEntry<K, V> entry : sorted) {
            probe().wrote(id, entry.key, entry.value);
        }
        events().drain();
    }

    /** Makes the map hold exactly these entries, or throws and changes nothing if they do not fit. */
    public void replaceContents(Map<? extends K, ? extends V> all) {
        long bytes = MapBody.HEADER_BYTES;
        for (Map.Entry<? extends K, ? extends V> entry : all.entrySet()) {
            bytes += entries.encode(entry.getKey(), entry.getValue()).bytes.length;
        }
        requireRoom(bytes - entries.encodedBytes());
        for (EncodedEntry<K, V> entry : inIterationOrder()) {
            if (!all.containsKey(entry.key)) {
                remove(entry.key);
            }
        }
        setAll(all.entrySet());
    }

    public @Nullable V remove(@Nullable Object key) {
        EncodedEntry<K, V> entry = mayWrite() ? entries.find(key) : null;
        if (entry == null) {
            return null;
        }
        discard(entry);
        wrote(entry.key, null);
        return entry.value;
    }

    public void clear() {
        if (mayWrite()) {
            for (EncodedEntry<K, V> entry : inIterationOrder()) {
                discard(entry);
                probe().wrote(id, entry.key, null);
            }
            events().drain();
        }
    }

    public void setDirty(K key) {
        if (!mayWrite()) {
            return;
        }
        EncodedEntry<K, V> entry = entries.find(key);
        if (entry == null) {
            throw new IllegalArgumentException(name() + " has no key " + key + " to set dirty");
        }
        EncodedEntry<K, V> fresh = encodeWithinLimit(key, entry.value);
        entries.put(fresh);
        markDirty(fresh);
        changed();
        probe().touched(id, key, CopyProbe.Touch.MARKED_DIRTY);
    }

    /** Adds a listener, which first hears of the entries that are present if the spawn hooks are running. */
    public Subscription subscribe(Consumer<? super MapChange<K, V>> code) {
        Listener listener = listen(code);
        Replica spawning = replica;
        if (spawning != null && spawning.isSpawning() && entries.size() > 0) {
            EncodedEntry<K, V>[] present = inIterationOrder();
            spawning.post(new Delivery() {
                @Override
                public void run() {
                    for (int i = 0; i < present.length && !spawning.isGone(); i++) {
                        K key = present[i].key;
                        listener.hear(key, new MapChange<>(MapChange.Kind.ADDED, key, null, present[i].value), null);
                    }
                }
            });
        }
        return listener;
    }

    @Override
    public FieldData whole() {
        EncodedEntry<K, V>[] all = entries.all();
        byte[][] parts = new byte[all.length][];
        for (int i = 0; i < all.length; i++) {
            parts[i] = all[i].bytes;
        }
        return data(MapBody.join(true, parts, parts.length));
    }

    @Override
    @Nullable
    FieldData changes() {
        byte[][] parts = new byte[unsent().size()][];
        int count = 0;
        for (Map.Entry<Object, Sent> written : unsent().entrySet()) {
            EncodedEntry<K, V> now = entries.withIdentity(written.getKey());
            Sent sent = written.getValue();
            if (now == null && sent.entry != null) {
                parts[count++] = MapBody.entry(MapBody.keyOf(sent.entry), null);
            } else if (now != null && (sent.resend || !Arrays.equals(now.bytes, sent.entry))) {
                parts[count++] = now.bytes;
            }
        }
        boolean isNews = count > 0 || resend;
        seal();
        return isNews ? data(MapBody.join(false, parts, count)) : null;
    }

    @Override
    Runnable stage(FieldData data, long tick, boolean newLine) {
        if (data.kind() != FieldKind.MAP) {
            throw new MalformedDataException(name() + " is a map, but the data is not");
        }
        // A copy that cannot load is thrown away, so nothing has to wait.
        boolean isLoading = entries.size() == 0 && replica != null && !replica.isOpen();
        Object[] changes = isLoading ? MapBody.split(data.body()) : changesIn(data.body());
        return new Runnable() {
            @Override
            public void run() {
                receiveViewers(data);
                for (Object change : changes) {
                    receive(isLoading ? entries.decode((byte[]) change) : change);
                }
            }
        };
    }

    @Override
    void encodeContents() {
        entries.useCodecs(requireNonNull(layout().keys()), layout().values());
        requireWithinLimit(entries.encodedBytes());
        defaultBytes = whole().body();
    }

    @Override
    FieldData blank() {
        return data(defaultBytes);
    }

    @Override
    void seal() {
        unsent = null;
        resend = false;
    }

    /** Decodes a body into {@linkplain MapEntries#decode changes}, in the order in which they apply. */
    private Object[] changesIn(byte[] body) {

        byte[][] parts = MapBody.split(body);
        boolean whole = MapBody.isWhole(body);
        if (parts.length == 1 && !whole) {
            return new Object[] {entries.decode(parts[0])};
        }
        // The last change of each key. A whole body removes those that it lacks, too.
        Map<Object, Object> outcomes = new LinkedHashMap<>(2 * parts.length);
        if (whole) {
            for (EncodedEntry<K, V> held : entries.all()) {
                outcomes.put(held.identity, held.identity);
            }
        }
        for (byte[] part : parts) {
            Object identity = entries.identityIn(part);
            EncodedEntry<K, V> held = whole ? entries.withIdentity(identity) : null;
            if (held != null && Arrays.equals(held.bytes, part)) {
                outcomes.remove(identity);
            } else {
                outcomes.put(identity, entries.decode(part));
            }
        }
        Object[] removalsFirst = outcomes.values().toArray();
        Arrays.sort(removalsFirst, (a, b) -> Boolean.compare(a instanceof EncodedEntry, b instanceof EncodedEntry));
        return removalsFirst;
    }

    @SuppressWarnings("unchecked") // It is this map's own entry.
    private void receive(Object change) {
        EncodedEntry<K, V> next = change instanceof EncodedEntry ? (EncodedEntry<K, V>) change : null;
        EncodedEntry<K, V> previous = next == null ? entries.remove(change) : entries.put(next);
        EncodedEntry<K, V> either = next != null ? next : previous;
        if (previous != null && next != null && Arrays.equals(previous.bytes, next.bytes)) {
            // Game code may hold the value, and is told of no change.
            entries.put(previous);
        } else if (either != null) {
            received(either.key);
            raiseChange(either.key, previous, next);
        }
    }

    private EncodedEntry<K, V> encodeWithinLimit(K key, V value) {
        EncodedEntry<K, V> entry = entries.encode(key, value);
        requireRoom(entries.growth(entry));
        return entry;
    }

    private @Nullable EncodedEntry<K, V> store(EncodedEntry<K, V> entry) {
        EncodedEntry<K, V> previous = entries.put(entry);
        handedOut(entry.key);
        if (previous == null || !entries.sameValue(previous, entry)) {
            written(entry, previous, entry);
        }
        return previous;
    }

    private void discard(EncodedEntry<K, V> entry) {
        entries.remove(entry.identity);
        written(entry, entry, null);
    }

    private void written(
            EncodedEntry<K, V> either, @Nullable EncodedEntry<K, V> before, @Nullable EncodedEntry<K, V> after) {
        markUnsent(either.identity, before);
        changed();
        raiseChange(either.key, before, after);
    }

    private void markUnsent(Object identity, @Nullable EncodedEntry<K, V> before) {
        if (replica != null) {
            unsent().putIfAbsent(identity, new Sent(before == null ? null : before.bytes, false));
        }
    }

    private void markDirty(EncodedEntry<K, V> entry) {
        if (replica != null) {
            Sent sent = unsent().get(entry.identity);
            unsent().put(entry.identity, new Sent(sent == null ? entry.bytes : sent.entry, true));
        }
    }

    private Map<Object, Sent> unsent() {
        if (unsent == null) {
            unsent = new LinkedHashMap<>(4);
        }
        return unsent;
    }

    private void raiseChange(K key, @Nullable EncodedEntry<K, V> before, @Nullable EncodedEntry<K, V> after) {
        if (listeners.length > 0) {
            MapChange.Kind kind = before == null
                    ? MapChange.Kind.ADDED
                    : after == null ? MapChange.Kind.REMOVED : MapChange.Kind.UPDATED;
            V old = before == null ? null : mutable ? entries.valueAsWritten(before) : before.value;
            raise(key, new MapChange<>(kind, key, old, after == null ? null : after.value), null);
        }
    }

    private EncodedEntry<K, V>[] handOutAll() {
        EncodedEntry<K, V>[] all = inIterationOrder();
        for (int i = 0; mutable && i < all.length; i++) {
            handedOut(all[i].key);
        }
        return all;
    }

    private EncodedEntry<K, V>[] inIterationOrder() {
        return entries.scrambled(replica == null ? 0 : replica.host.iterationSalt());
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
        if (total > maxBytes) {
            throw new ValueTooLargeException(
                    name() + " would take " + total + " bytes, which passes its limit of " + maxBytes);
        }
    }

    private FieldData data(byte[] body) {
        return new FieldData(id, FieldKind.MAP, viewers, body);
    }
}
