package dev.replicheck.testkit.internal.schema;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.binding.DataSet;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.codec.TypeRef;
import dev.replicheck.runtime.internal.codec.ValueType;
import dev.replicheck.runtime.internal.probe.CopyProbe;
import dev.replicheck.runtime.internal.probe.DeclaredField;
import dev.replicheck.runtime.internal.wire.MapBody;
import dev.replicheck.runtime.math.Quat;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.testkit.internal.invariant.StateField;
import dev.replicheck.testkit.internal.invariant.StateKey;
import dev.replicheck.testkit.internal.invariant.StateTable;
import dev.replicheck.testkit.internal.schema.HolderClass.Member;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One replicated field of an entity, and how to read it as game code does. The owner and each chosen audience count as
 * fields too, so that whatever is checked of state is checked of them.
 */
public final class WatchedField extends StateField {
    private static final int RECENT_KEYS = 64;

    /** Whether equal values of a type are exactly those with equal bytes. A record's own equals is final, a written one rarely. */
    private static final ClassValue<Boolean> IS_PLAIN = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            if (!type.isRecord()) {
                return type.isPrimitive()
                        || type.isEnum()
                        || Number.class.isAssignableFrom(type)
                        || List.of(String.class, Boolean.class, Character.class, UUID.class)
                                .contains(type);
            }
            return type == Vec3.class
                    || type == EntityId.class
                    || (Stream.of(type.getDeclaredMethods())
                                    .allMatch(
                                            it -> !it.getName().equals("equals") || Modifier.isFinal(it.getModifiers()))
                            && Stream.of(type.getRecordComponents())
                                    .allMatch(it -> it.getType() != type && get(it.getType())));
        }
    };

    public final int id;

    /** Its place among the entity's fields. */
    public final int index;

    /** As it is saved. */
    public final String fullName;

    public final @Nullable ValueType<Object> keys;
    public final @Nullable ValueType<Object> values;
    public final Audience audience;

    public final DeclaredField.@Nullable Rounding rounding;

    /** For how many ticks a variable keeps its values, or 0. */
    public final int historyTicks;

    public final double threshold;
    public final byte[] initial;

    /** The field that holds this one's audience, if that is chosen. */
    public final @Nullable WatchedField chosen;

    public final Lineage lineage;

    /** The class of the behaviour or chunk that has it. */
    final @Nullable Class<?> holder;

    /** A map's key type and value type, or another field's value type. */
    final List<TypeRef> javaTypes;

    final @Nullable Field declaration;
    public final boolean hasPlainKeys;
    public final boolean hasPlainValues;

    /** What a map was last found to measure, for the other copies that hold the same. */
    Getters.@Nullable Measure measure;

    /** A map's recent keys by their hashes, so that all copies share them and mostly compare them by identity. */
    private final @Nullable StateKey[] recentKeys;

    /** The owner. */
    public WatchedField() {
        this(
                0,
                CopyProbe.OWNER,
                new Lineage("owner", new Names("owner", List.of()), List.of()),
                null,
                null,
                null,
                true);
    }

    WatchedField(int index, DeclaredField info, Member member, Class<?> holder, Lineage lineage) {
        this(index, info.id(), lineage, holder, info, member, member.persisted);
    }

    /** Without {@code info} it is a chosen audience, or if it has no holder either, the owner. */
    private WatchedField(
            int index,
            int id,
            Lineage lineage,
            @Nullable Class<?> holder,
            @Nullable DeclaredField info,
            @Nullable Member member,
            boolean persisted) {
        super(
                info == null && holder != null ? List.of(lineage) : lineage,
                info == null && holder != null ? "audience of " + lineage.label : lineage.label,
                persisted,
                info != null && info.values().mutable(),
                info != null && (info.unreliable() || info.threshold() > 0));
        this.index = index;
        this.id = id;
        this.lineage = lineage;
        this.holder = holder;
        tellsOfWrites = info != null && !(info.object() instanceof DataSet<?>);
        tellsOfArrivals = info != null;
        audience = member != null ? member.audience : holder == null ? Audience.EVERYONE : Audience.WORKERS;
        javaTypes = member == null ? List.of() : member.types;
        historyTicks = member == null ? 0 : member.historyTicks;
        declaration = info == null ? null : info.declaration();
        fullName = info == null ? name : info.name();
        keys = info == null ? null : info.keys();
        values = info == null ? null : info.values();
        threshold = info == null ? 0 : info.threshold();
        rounding = info == null ? null : info.rounding();
        initial = info == null ? Bytes.NONE : info.initial();
        hasPlainKeys = keys == null || isPlain(keys);
        hasPlainValues = values == null || isPlain(values);
        recentKeys = new StateKey[keys == null ? 0 : RECENT_KEYS];
        chosen = audience == Audience.CHOSEN
                ? new WatchedField(index + 1, id, lineage, holder, null, null, persisted)
                : null;
    }

    /** Keeps a value as it is now. Most are immutable and have an exact equals; the others are kept as their bytes. */
    public static @Nullable Object freeze(@Nullable ValueType<Object> type, @Nullable Object value) {
        return value == null || type == null || isPlain(type)
                ? value
                : new FrozenBytes(type, TypeRef.of(type.raw()), type.encode(value));
    }

    /** Adds what the field's encoded state holds. */
    public void readInto(StateTable state, byte[] body) {
        if (keys == null) {
            state.put(whole, valueFrom(body));
            return;
        }
        for (MapBody.Change entry : MapBody.decode(body).changes()) {
            byte[] key = entry.key().array();
            state.put(
                    hasPlainKeys
                            ? keyOf(keys.decode(key))
                            : new StateKey(this, new FrozenBytes(keys, javaTypes.get(0), key)),
                    valueFrom(requireNonNull(entry.value())));
        }
    }

    /** A list of players as a value, where nobody is no value. */
    public static @Nullable Object players(Collection<String> players) {
        return players.isEmpty() ? null : new TreeSet<>(players);
    }

    public StateKey keyOf(@Nullable Object entry) {
        if (entry == null) {
            return whole;
        }
        Object kept =
                hasPlainKeys ? entry : new FrozenBytes(requireNonNull(keys), javaTypes.get(0), keys.encode(entry));
        int place = kept.hashCode() & (RECENT_KEYS - 1);
        StateKey key = recentKeys[place];
        if (key == null || (key.entry != kept && !kept.equals(key.entry))) {
            key = new StateKey(this, kept);
            recentKeys[place] = key;
        }
        return key;
    }

    public @Nullable Object freeze(@Nullable Object value) {
        return hasPlainValues || value == null
                ? value
                : valueFrom(requireNonNull(values).encode(value));
    }

    @Override
    public boolean alike(@Nullable Object one, @Nullable Object other) {
        return NamedValue.alike(one, other);
    }

    @Override
    protected boolean isSameEntry(@Nullable Object one, @Nullable Object other) {
        return Objects.equals(one, other)
                || (one != null
                        && other != null
                        && NamedValue.of(one).agreesWith(NamedValue.of(other), NamedValue.Loss.NOTHING));
    }

    @Override
    protected @Nullable Object fallback() {
        return keys == null && values != null ? valueFrom(initial) : null;
    }

    @Override
    protected int hashOf(Object entry) {
        return entry instanceof String || entry instanceof Integer || entry instanceof UUID
                ? entry.hashCode()
                : NamedValue.of(entry).sharedHash();
    }

    @Override
    protected boolean canHold(@Nullable Object entry, Object value) {
        return values == null
                || ((entry == null || NamedValue.of(entry).fits(javaTypes.get(0), NamedValue.Loss.NOTHING))
                        && NamedValue.of(value).fits(valueType(), NamedValue.Loss.PARTS_AND_ELEMENTS));
    }

    @Override
    protected Object overwrite(Object earlier, Object written) {
        return NamedValue.of(written).over(NamedValue.of(earlier));
    }

    @Override
    public @Nullable Object thaw(@Nullable Object value) {
        return value instanceof FrozenBytes encoded ? encoded.thaw() : value;
    }

    public static String text(@Nullable ValueType<Object> type, Object frozen) {
        return type != null && frozen instanceof Bytes bytes ? type.describe(bytes.array()) : frozen.toString();
    }

    @Override
    public boolean isNearEnough(@Nullable Object found, @Nullable Object expected) {
        if (found instanceof Vec3 one && expected instanceof Vec3 other) {
            return one.distanceTo(other) < threshold;
        }
        return found instanceof Number one
                && expected instanceof Number other
                && Math.abs(one.doubleValue() - other.doubleValue()) < threshold;
    }

    @Override
    protected int stableHashOf(@Nullable Object value) {
        return value instanceof Vec3 || value instanceof Quat ? value.hashCode() : super.stableHashOf(value);
    }

    @Override
    protected String entryText(Object entry) {
        return name + "[" + text(keys, entry) + "]";
    }

    @Override
    protected String valueText(Object value) {
        return text(values, value);
    }

    private TypeRef valueType() {
        return javaTypes.get(javaTypes.size() - 1);
    }

    private Object valueFrom(byte[] bytes) {
        ValueType<Object> type = requireNonNull(values);
        return hasPlainValues ? type.decode(bytes) : new FrozenBytes(type, valueType(), bytes);
    }

    private static boolean isPlain(ValueType<Object> type) {
        Class<?> raw = type.raw();
        return !type.custom() && (raw == Integer.class || raw == String.class || IS_PLAIN.get(raw));
    }
}
