package dev.replicheck.runtime.internal.state;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.codec.Shape;
import dev.replicheck.runtime.internal.codec.Translation;
import dev.replicheck.runtime.internal.codec.UntranslatableException;
import dev.replicheck.runtime.internal.codec.ValueType;
import dev.replicheck.runtime.internal.schema.DeclaredMember;
import dev.replicheck.runtime.internal.schema.Pairing.Pair;
import dev.replicheck.runtime.internal.schema.Pairing.Placed;
import dev.replicheck.runtime.internal.wire.FieldData;
import dev.replicheck.runtime.internal.wire.FieldKind;
import dev.replicheck.runtime.internal.wire.MapBody;
import dev.replicheck.runtime.internal.wire.Viewers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One field of an entity whose {@link Dialect} is not this build's. It stands between the wire and this build's own field,
 * if there is one. Unless the two have the same bytes, it holds the state as the wire has it: the own field is shown
 * what it can read of that, and what it writes is laid over it.
 */
final class ForeignField {
    private static final Logger LOG = LoggerFactory.getLogger(ForeignField.class);

    /** A variable is held as a map with this one key. */
    private static final Bytes VALUE = new Bytes(Bytes.NONE);

    private final String entity;
    private final Placed spoken;
    private final @Nullable Counterpart own;
    private final Consumer<String> onMisfit;
    private final Map<Bytes, byte[]> held = new LinkedHashMap<>();
    private @Nullable Viewers viewers;
    private long stamp;

    /** This build's field, with the translations to it and from it. */
    private record Counterpart(ReplicatedField field, boolean unreliable, Way inward, Way outward) {}

    private record Way(@Nullable Translation keys, Translation values) {
        static Way between(DeclaredMember from, DeclaredMember to, boolean partial) {
            return new Way(
                    from.shapes().size() == 1
                            ? null
                            : Translation.whole(
                                    from.shapes().get(0), to.shapes().get(0)),
                    partial
                            ? Translation.partial(from.valueShape(), to.valueShape())
                            : Translation.whole(from.valueShape(), to.valueShape()));
        }

        boolean changesNothing() {
            return values.changesNothing() && (keys == null || keys.changesNothing());
        }

        Bytes key(Bytes key) {
            return keys == null ? key : new Bytes(keys.apply(key.array()));
        }
    }

    /** Creates a field that has no counterpart if {@code field} is null. {@code onMisfit} hears of values that cannot pass. */
    ForeignField(String entity, Pair pair, @Nullable ReplicatedField field, Consumer<String> onMisfit) {
        this.entity = entity;
        spoken = pair.theirs();
        this.onMisfit = onMisfit;
        if (field == null) {
            own = null;
        } else {
            DeclaredMember ours = requireNonNull(pair.ours()).member();
            own = new Counterpart(
                    field,
                    isUnreliable(ours),
                    Way.between(spoken.member(), ours, true),
                    Way.between(ours, spoken.member(), true));
        }
    }

    /** Returns a field's whole state in another declaration of it, or throws {@link UntranslatableException}. */
    static FieldData translate(FieldData whole, DeclaredMember from, DeclaredMember to, int id) {
        Way way = Way.between(from, to, false);
        Map<Bytes, byte[]> entries = new LinkedHashMap<>();
        for (MapBody.Change entry : bodyOf(whole).changes()) {
            byte[] value = way.values().apply(requireNonNull(entry.value()));
            if (entries.put(way.key(entry.key()), value) != null) {
                throw new UntranslatableException("two of its keys would be equal");
            }
        }
        return data(id, whole.kind(), whole.viewers(), stampOf(whole), MapBody.of(entries));
    }

    Placed spoken() {
        return spoken;
    }

    @Nullable
    ReplicatedField counterpart() {
        return own == null ? null : own.field();
    }

    /** Returns the whole state as the wire has it; or null if there is none, or the own field has the same bytes. */
    @Nullable
    FieldData held() {
        return viewers == null
                ? null
                : data(spoken.id(), kindOf(isUnreliable(spoken.member())), viewers, stamp, MapBody.of(held));
    }

    /** Returns whether a key of the own map has a value on the wire that the own map is not shown. */
    boolean hides(Bytes key) {
        Counterpart counterpart = requireNonNull(own);
        try {
            byte[] value = held.get(counterpart.outward().key(key));
            return value != null && ownValue(value, counterpart) == null;
        } catch (UntranslatableException e) {
            return false;
        }
    }

    /** Takes what the wire says, and returns it for the own field; or null if there is none. */
    @Nullable
    FieldData inward(FieldData data) {
        if (data.kind() == FieldKind.HIDDEN) {
            held.clear();
            viewers = null;
            return own == null ? null : new FieldData(own.field().id, data.kind(), data.viewers(), data.body());
        }
        if ((data.kind() == FieldKind.MAP) != isMap()) {
            throw new MalformedDataException(spoken.fullName() + " does not fit data of the kind " + data.kind());
        }
        MapBody body = bodyOf(data);
        // Bytes without a shape are tried first, since they may be of another type.
        boolean passes = own != null
                && own.inward().changesNothing()
                && !spoken.member().valueShape().equals(Shape.UNKNOWN);
        if (!passes && (viewers == null || stampOf(data) >= stamp)) {
            body.applyTo(held);
            viewers = data.viewers();
            stamp = stampOf(data);
        }
        return own == null
                ? null
                : data(
                        own.field().id,
                        kindOf(own.unreliable()),
                        data.viewers(),
                        stampOf(data),
                        passes ? body : shown(body, own));
    }

    /**
     * Returns what the own field says as the wire has it.
     *
     * @param published whether later writes build on this, rather than its being a look at unpublished ones
     */
    FieldData outward(FieldData data, boolean published) {
        Counterpart counterpart = requireNonNull(own);
        if (counterpart.outward().changesNothing()) {
            return new FieldData(spoken.id(), data.kind(), data.viewers(), data.body());
        }
        MapBody body = bodyOf(data);
        Map<Bytes, byte @Nullable []> changes = new LinkedHashMap<>();
        if (body.whole()) {
            held.forEach((key, value) -> {
                if (ownKey(key, counterpart) == null || ownValue(value, counterpart) == null) {
                    changes.put(key, value);
                }
            });
        }
        Map<Bytes, byte @Nullable []> written = new LinkedHashMap<>();
        for (MapBody.Change change : body.changes()) {
            try {
                written.put(counterpart.outward().key(change.key()), change.value());
            } catch (UntranslatableException e) {
                onMisfit.accept("a key of " + spoken.fullName() + " cannot be sent: " + e.getMessage());
            }
        }
        Map<Bytes, List<Bytes>> vacated = vacated(written, body.whole(), counterpart);
        written.forEach((key, value) -> {
            byte[] before = held.get(key);
            try {
                byte[] moved = value == null ? null : takeMoved(key, value, vacated, written, counterpart);
                changes.put(key, value == null || moved != null ? moved : layOver(value, before, counterpart));
            } catch (UntranslatableException e) {
                onMisfit.accept("a value of " + spoken.fullName() + " cannot be sent: " + e.getMessage());
                if (before != null) {
                    changes.put(key, before);
                }
            }
            if (published
                    && before != null
                    && !Arrays.equals(before, changes.get(key))
                    && ownValue(before, counterpart) == null) {
                LOG.warn(
                        "A write to {} of '{}' has replaced a value that only another build can read: {}",
                        spoken.fullName(),
                        entity,
                        (isMap() ? spoken.member().shapes().get(0).describe(key.array()) + " => " : "")
                                + spoken.member().valueShape().describe(before));
            }
        });
        List<MapBody.Change> translated = new ArrayList<>();
        changes.forEach((key, value) -> translated.add(new MapBody.Change(key, value)));
        MapBody result = new MapBody(body.whole(), translated);
        if (published) {
            result.applyTo(held);
            viewers = data.viewers();
            stamp = stampOf(data);
        }
        return data(spoken.id(), data.kind(), data.viewers(), stampOf(data), result);
    }

    /** Returns the keys that have lost their values, by what game code saw of those. */
    private Map<Bytes, List<Bytes>> vacated(
            Map<Bytes, byte @Nullable []> written, boolean whole, Counterpart counterpart) {
        Map<Bytes, List<Bytes>> vacated = new HashMap<>();
        for (Bytes key : !isMap() ? Set.<Bytes>of() : whole ? held.keySet() : written.keySet()) {
            byte[] before = held.get(key);
            byte[] seen = before == null || ownKey(key, counterpart) == null ? null : ownValue(before, counterpart);
            if (seen != null && !Arrays.equals(seen, written.get(key))) {
                vacated.computeIfAbsent(new Bytes(seen), absent -> new ArrayList<>())
                        .add(key);
            }
        }
        return vacated;
    }

    /**
     * Returns all that the wire has of a value which has come from another key, or null if it has not. Between two keys that
     * have values before and after, only a swap counts as a move, since each may just as well have changed in place.
     */
    private byte @Nullable [] takeMoved(
            Bytes key,
            byte[] value,
            Map<Bytes, List<Bytes>> vacated,
            Map<Bytes, byte @Nullable []> written,
            Counterpart counterpart) {
        List<Bytes> sources = vacated.getOrDefault(new Bytes(value), List.of());
        byte[] before = sources.isEmpty() ? null : held.get(key);
        byte[] seen = before == null ? null : ownValue(before, counterpart);
        for (int i = 0; i < sources.size() && !Arrays.equals(seen, value); i++) {
            byte[] successor = written.get(sources.get(i));
            if (seen == null || successor == null || Arrays.equals(successor, seen)) {
                return held.get(sources.remove(i));
            }
        }
        return null;
    }

    private byte[] layOver(byte[] written, byte @Nullable [] before, Counterpart counterpart) {
        return before != null && Arrays.equals(written, visible(before, counterpart))
                ? before
                : counterpart.outward().values().replacing(written, before);
    }

    private MapBody shown(MapBody body, Counterpart counterpart) {
        List<MapBody.Change> changes = new ArrayList<>();
        for (MapBody.Change change : body.changes()) {
            Bytes key = ownKey(change.key(), counterpart);
            byte[] value = change.value();
            if (key != null) {
                changes.add(new MapBody.Change(key, value == null ? null : visible(value, counterpart)));
            }
        }
        return new MapBody(body.whole(), changes);
    }

    /** Returns what game code is shown for a value. One that it cannot read is a variable's default, and absent from a map. */
    private byte @Nullable [] visible(byte[] value, Counterpart counterpart) {
        byte[] translated = ownValue(value, counterpart);
        return translated == null && counterpart.field() instanceof VariableField<?> variable
                ? variable.defaultBytes
                : translated;
    }

    private byte @Nullable [] ownValue(byte[] value, Counterpart counterpart) {
        try {
            return accepted(
                    counterpart.inward().values().apply(value),
                    counterpart.field().layout().values());
        } catch (UntranslatableException e) {
            return null;
        }
    }

    /** Returns null for a key that has more to it than this build knows, since several such could look the same. */
    private @Nullable Bytes ownKey(Bytes key, Counterpart counterpart) {
        ValueType<Object> type = counterpart.field().layout().keys();
        try {
            Bytes translated = counterpart.inward().key(key);
            boolean whole = counterpart.outward().key(translated).equals(key);
            return whole && (type == null || accepted(translated.array(), type) != null) ? translated : null;
        } catch (UntranslatableException e) {
            return null;
        }
    }

    /** Returns the bytes, or null if a constructor refuses them, as it may the zero of a component that was added. */
    private byte @Nullable [] accepted(byte[] bytes, ValueType<Object> type) {
        try {
            type.decode(bytes);
            return bytes;
        } catch (MalformedDataException e) {
            onMisfit.accept(spoken.fullName() + " holds a " + spoken.member().valueShape() + " that is no "
                    + type.shape() + ": " + e.getMessage());
            return null;
        }
    }

    private boolean isMap() {
        return spoken.member().kind() == DeclaredMember.Kind.MAP;
    }

    private FieldKind kindOf(boolean unreliable) {
        return isMap() ? FieldKind.MAP : unreliable ? FieldKind.SAMPLED : FieldKind.VARIABLE;
    }

    private static boolean isUnreliable(DeclaredMember member) {
        return member.traits().contains(DeclaredMember.UNRELIABLE);
    }

    private static long stampOf(FieldData data) {
        return data.kind() == FieldKind.SAMPLED ? new ByteReader(data.body()).readLong() : 0;
    }

    private static MapBody bodyOf(FieldData data) {
        if (data.kind() == FieldKind.MAP) {
            return MapBody.decode(data.body());
        }
        ByteReader in = new ByteReader(data.body());
        in.readRaw(data.kind() == FieldKind.SAMPLED ? Long.BYTES : 0);
        return new MapBody(true, List.of(new MapBody.Change(VALUE, in.readRaw(in.remaining()))));
    }

    /** Returns a whole state without the stamp of an unreliable one. */
    static FieldData asSaved(FieldData data) {
        return data.kind() == FieldKind.SAMPLED
                ? data(data.id(), FieldKind.VARIABLE, data.viewers(), 0, bodyOf(data))
                : data;
    }

    private static FieldData data(int id, FieldKind kind, Viewers viewers, long stamp, MapBody body) {
        if (kind == FieldKind.MAP) {
            return new FieldData(id, kind, viewers, body.encode());
        }
        ByteWriter out = new ByteWriter();
        if (kind == FieldKind.SAMPLED) {
            out.writeLong(stamp);
        }
        out.writeRaw(requireNonNull(body.changes().get(0).value()));
        return new FieldData(id, kind, viewers, out.toByteArray());
    }
}
