package dev.replicheck.runtime.internal.state;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.MapChange;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.Subscription;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.codec.ValueTooLargeException;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.probe.CopyProbe;
import dev.replicheck.runtime.internal.probe.DeclaredField;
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
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The core of a {@link NetworkMap}: who may write, the limit, what is still to be sent, and the events. */
public final class MapField<K, V> extends ReplicatedField<MapChange<K, V>> {
    private static final int MAX_LIMIT_BYTES = 8 << 20;

    /** What proxies hold for a key, null if they lack it; and whether it is sent even if its bytes turn out the same. */
    private record Sent(byte @Nullable [] value, boolean resend) {}

    private final int limitBytes;

    private final MapEntries<K, V> entries = new MapEntries<>();
    private final Map<Bytes, Sent> unsent = new LinkedHashMap<>();
    private boolean viewersUnsent;
    // What a client outside the audience holds. It is kept only for a map that has one.
    private byte[] defaultBody = Bytes.NONE;

    public MapField(int limitBytes) {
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
        EncodedEntry<K, V> entry = entries.find(key);
        if (entry == null) {
            return null;
        }
        handedOut(entry.key());
        return entry.value();
    }

    /** Is {@link #get} for a caller that will not let game code change the value in the map. */
    public @Nullable V peek(@Nullable Object key) {
        EncodedEntry<K, V> entry = entries.find(key);
        return entry == null ? null : entry.value();
    }

    public boolean isFree(K key) {
        Replica replica = replica();
        return peek(key) == null
                && (replica == null
                        || replica.dialect().isOwn()
                        || !replica.dialect()
                                .hides(
                                        id(),
                                        new Bytes(
                                                requireNonNull(layout().keys()).encode(key))));
    }

    public boolean holds(@Nullable Object key, @Nullable Object value) {
        EncodedEntry<K, V> entry = entries.find(key);
        return entry != null && entries.hasValue(value).test(entry);
    }

    public boolean containsValue(@Nullable Object value) {
        return entries.all().stream().anyMatch(entries.hasValue(value));
    }

    /** Returns the entries of this instant, in this copy's order. */
    public List<Map.Entry<K, V>> entries() {
        List<Map.Entry<K, V>> view = new ArrayList<>(entries.size());
        for (EncodedEntry<K, V> entry : inIterationOrder()) {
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

    /** Writes a key if this copy may, and returns the value that it had. */
    public @Nullable V put(K key, V value) {
        requireNoNull(key, value);
        if (!mayWrite()) {
            return peek(key);
        }
        EncodedEntry<K, V> previous = store(encodeWithinLimit(key, value));
        probe().wrote(id(), key, value);
        events().drain();
        return previous == null ? null : previous.value();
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
        probe().wrote(id(), key, value);
        events().drain();
        return true;
    }

    public void setAll(Collection<? extends Map.Entry<? extends K, ? extends V>> source) {
        source.forEach(given -> requireNoNull(given.getKey(), given.getValue()));
        if (!mayWrite()) {
            return;
        }
        Map<Object, EncodedEntry<K, V>> distinct = new LinkedHashMap<>();
        source.forEach(given -> {
            EncodedEntry<K, V> entry = entries.encode(given.getKey(), given.getValue());
            distinct.put(entry.identity(), entry);
        });
        requireRoom(distinct.values().stream().mapToLong(entries::growth).sum());
        // In key order, since the order of a Map.of differs between runs.
        List<EncodedEntry<K, V>> sorted = distinct.values().stream()
                .sorted(Comparator.comparing(EncodedEntry::keyBytes))
                .toList();
        sorted.forEach(this::store);
        for (EncodedEntry<K, V> entry : sorted) {
            probe().wrote(id(), entry.key(), entry.value());
        }
        events().drain();
    }

    /** Makes the map hold exactly these entries, or throws and changes nothing if they do not fit. */
    public void replaceContents(Map<? extends K, ? extends V> all) {
        long bytes = MapBody.HEADER_BYTES;
        for (Map.Entry<? extends K, ? extends V> entry : all.entrySet()) {
            bytes += entries.encode(entry.getKey(), entry.getValue()).encodedBytes();
        }
        requireRoom(bytes - entries.encodedBytes());
        for (EncodedEntry<K, V> entry : inIterationOrder()) {
            if (!all.containsKey(entry.key())) {
                remove(entry.key());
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
        probe().wrote(id(), entry.key(), null);
        events().drain();
        return entry.value();
    }

    public void clear() {
        if (mayWrite()) {
            for (EncodedEntry<K, V> entry : inIterationOrder()) {
                discard(entry);
                probe().wrote(id(), entry.key(), null);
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
        EncodedEntry<K, V> fresh = encodeWithinLimit(key, entry.value());
        entries.put(fresh);
        markDirty(fresh.keyBytes());
        changed();
        probe().touched(id(), key, CopyProbe.Touch.MARKED_DIRTY);
    }

    /** Adds a listener, which first hears of the entries that are present if the spawn hooks are running. */
    @Override
    public Subscription subscribe(Consumer<? super MapChange<K, V>> code) {
        Subscription subscription = super.subscribe(code);
        Replica replica = replica();
        if (replica != null && replica.isSpawning()) {
            for (EncodedEntry<K, V> entry : inIterationOrder()) {
                raiseToNewest(entry.key(), new MapChange<>(MapChange.Kind.ADDED, entry.key(), null, entry.value()));
            }
        }
        return subscription;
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
        if (unsent.isEmpty() && !viewersUnsent) {
            return null;
        }
        List<MapBody.Change> changes = new ArrayList<>(unsent.size());
        unsent.forEach((key, sent) -> {
            byte[] value = bytesOf(entries.withIdentity(key));
            boolean neverSent = value == null && sent.value() == null;
            if (!neverSent && (sent.resend() || !Arrays.equals(value, sent.value()))) {
                changes.add(new MapBody.Change(key, value));
            }
        });
        return changes.isEmpty() && !viewersUnsent ? null : data(new MapBody(false, changes));
    }

    @Override
    Runnable stage(FieldData data, long tick, boolean newLine) {
        if (data.kind() != FieldKind.MAP) {
            throw new MalformedDataException(name() + " is a map, but the data is not");
        }
        List<EncodedEntry<K, V>> removals = new ArrayList<>(0);
        List<EncodedEntry<K, V>> writes = new ArrayList<>(1);
        for (MapBody.Change change : oncePerKey(MapBody.decode(data.body()))) {
            byte[] value = change.value();
            EncodedEntry<K, V> present = entries.withIdentity(change.key());
            if (value == null && present != null) {
                removals.add(present);
            } else if (value != null && !Arrays.equals(value, bytesOf(present))) {
                writes.add(entries.decode(change.key(), value, present));
            }
        }
        return () -> {
            receiveViewers(data.viewers());
            for (EncodedEntry<K, V> entry : removals) {
                receiveRemoval(entry);
            }
            for (EncodedEntry<K, V> entry : writes) {
                probe().touched(id(), entry.key(), CopyProbe.Touch.RECEIVED);
                raiseChange(entries.put(entry), entry);
            }
        };
    }

    @Override
    Runnable stageHidden(long tick) {
        return stage(new FieldData(id(), FieldKind.MAP, viewers(), defaultBody), tick, false);
    }

    @Override
    void announceViewers() {
        viewersUnsent = true;
    }

    @Override
    void encodeContents() {
        entries.useCodecs(requireNonNull(layout().keys()), layout().values());
        requireWithinLimit(entries.encodedBytes());
        defaultBody = whole().body();
    }

    @Override
    FieldData blank() {
        return new FieldData(id(), FieldKind.MAP, viewers(), defaultBody);
    }

    @Override
    void seal() {
        unsent.clear();
        viewersUnsent = false;
    }

    @Override
    int maxBytes() {
        return limitBytes;
    }

    @Override
    DeclaredField describe(Object object) {
        return new DeclaredField(
                id(),
                name(),
                layout().field(),
                object,
                layout().keys(),
                layout().values(),
                defaultBody,
                false,
                null,
                0,
                limitBytes);
    }

    /** Returns what a body leaves of each key that it concerns. A whole one concerns those that it lacks, too. */
    private Collection<MapBody.Change> oncePerKey(MapBody body) {
        if (body.changes().size() <= 1 && (!body.whole() || entries.size() == 0)) {
            return body.changes();
        }
        Map<Bytes, MapBody.Change> last = new LinkedHashMap<>(2 * body.changes().size());
        if (body.whole()) {
            entries.all().forEach(entry -> last.put(entry.keyBytes(), new MapBody.Change(entry.keyBytes(), null)));
        }
        body.changes().forEach(change -> last.put(change.key(), change));
        return last.values();
    }

    private void receiveRemoval(EncodedEntry<K, V> entry) {
        entries.remove(entry);
        probe().touched(id(), entry.key(), CopyProbe.Touch.RECEIVED);
        raiseChange(entry, null);
    }

    private EncodedEntry<K, V> encodeWithinLimit(K key, V value) {
        EncodedEntry<K, V> entry = entries.encode(key, value);
        requireRoom(entries.growth(entry));
        return entry;
    }

    private @Nullable EncodedEntry<K, V> store(EncodedEntry<K, V> entry) {
        EncodedEntry<K, V> previous = entries.put(entry);
        handedOut(entry.key());
        if (previous == null || !entries.sameValue(previous, entry)) {
            written(previous, entry);
        }
        return previous;
    }

    private void discard(EncodedEntry<K, V> entry) {
        entries.remove(entry);
        written(entry, null);
    }

    private void written(@Nullable EncodedEntry<K, V> before, @Nullable EncodedEntry<K, V> after) {
        Bytes key = requireNonNull(after != null ? after : before).keyBytes();
        markUnsent(key, bytesOf(before));
        changed();
        raiseChange(before, after);
    }

    private void markUnsent(Bytes key, byte @Nullable [] before) {
        if (replica() != null) {
            unsent.putIfAbsent(key, new Sent(before, false));
        }
    }

    private void markDirty(Bytes key) {
        if (replica() != null) {
            Sent sent = unsent.get(key);
            unsent.put(key, new Sent(sent == null ? Bytes.NONE : sent.value(), true));
        }
    }

    private void raiseChange(@Nullable EncodedEntry<K, V> before, @Nullable EncodedEntry<K, V> after) {
        if (listenerCount() == 0) {
            return;
        }
        K key = requireNonNull(after != null ? after : before).key();
        V value = after == null ? null : after.value();
        if (before == null) {
            raise(key, new MapChange<>(MapChange.Kind.ADDED, key, null, value));
        } else {
            MapChange.Kind kind = after == null ? MapChange.Kind.REMOVED : MapChange.Kind.UPDATED;
            raise(key, new MapChange<>(kind, key, entries.valueAsWritten(before), value));
        }
    }

    private List<EncodedEntry<K, V>> inIterationOrder() {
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
        return new FieldData(id(), FieldKind.MAP, viewers(), body.encode());
    }

    private static byte @Nullable [] bytesOf(@Nullable EncodedEntry<?, ?> entry) {
        return entry == null ? null : entry.valueBytes();
    }
}
