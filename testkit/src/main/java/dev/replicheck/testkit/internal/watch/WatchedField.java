package dev.replicheck.testkit.internal.watch;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.SyncHistory;
import dev.replicheck.runtime.VisibleTo;
import dev.replicheck.runtime.binding.DataSet;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.codec.TypeRef;
import dev.replicheck.runtime.internal.codec.ValueType;
import dev.replicheck.runtime.internal.probe.CopyProbe;
import dev.replicheck.runtime.internal.probe.DeclaredField;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.testkit.internal.invariant.StateField;
import dev.replicheck.testkit.internal.invariant.StateKey;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One replicated field of an entity, and how to read it as game code does. The owner and each chosen audience count as
 * fields too, so that whatever is checked of state is checked of them.
 */
final class WatchedField extends StateField {
    enum Kind {
        MAP,
        VARIABLE,
        DATA_SET,
        OWNER,
        CHOSEN_PLAYERS
    }

    /** Whether equal values of a type are exactly those with equal bytes. A record's own equals is final, a written one rarely. */
    private static final ClassValue<Boolean> IS_PLAIN = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            if (!type.isRecord()) {
                return type.isPrimitive()
                        || type.isEnum()
                        || type == String.class
                        || type == Boolean.class
                        || Number.class.isAssignableFrom(type);
            }
            return type == Vec3.class
                    || (Stream.of(type.getDeclaredMethods())
                                    .allMatch(
                                            it -> !it.getName().equals("equals") || Modifier.isFinal(it.getModifiers()))
                            && Stream.of(type.getRecordComponents())
                                    .allMatch(it -> it.getType() != type && get(it.getType())));
        }
    };

    final int id;
    final Kind kind;

    /** Its place among the entity's fields. */
    final int index;

    /** As it is saved. */
    final String fullName;

    final @Nullable ValueType<Object> keys;
    final @Nullable ValueType<Object> values;
    final Audience audience;

    final DeclaredField.@Nullable Rounding rounding;

    /** For how many ticks a variable keeps its values, or 0. */
    final int historyTicks;

    final double threshold;
    final byte[] initial;

    /** The field that holds this one's audience, if that is chosen. */
    final @Nullable WatchedField chosen;

    final Lineage lineage;

    /** The class of the behaviour or chunk that has it. */
    final @Nullable Class<?> holder;

    /** A map's key type and value type, or another field's value type. */
    final List<TypeRef> javaTypes;

    private final boolean hasPlainKeys;
    private final boolean hasPlainValues;

    /** The owner. */
    WatchedField() {
        this(0, CopyProbe.OWNER, Kind.OWNER, pseudo("owner"), null, null, Audience.EVERYONE, true);
    }

    WatchedField(int index, DeclaredField info, Class<?> holder, Lineage lineage) {
        this(
                index,
                info.id(),
                kindOf(info),
                lineage,
                holder,
                info,
                audienceOf(info),
                info.declaration().isAnnotationPresent(Persist.class));
    }

    private WatchedField(
            int index,
            int id,
            Kind kind,
            Lineage lineage,
            @Nullable Class<?> holder,
            @Nullable DeclaredField info,
            Audience audience,
            boolean persisted) {
        super(
                kind == Kind.CHOSEN_PLAYERS ? List.of(lineage) : lineage,
                kind == Kind.CHOSEN_PLAYERS ? "audience of " + lineage.label : lineage.label,
                persisted,
                info != null && info.values().mutable(),
                info != null && (info.unreliable() || info.threshold() > 0));
        this.index = index;
        this.id = id;
        this.kind = kind;

        this.audience = audience;

        fullName = info == null ? name : info.name();
        this.lineage = lineage;
        this.holder = holder;
        javaTypes = info == null || holder == null ? List.of() : typesOf(info, holder);
        keys = info == null ? null : info.keys();
        values = info == null ? null : info.values();
        hasPlainKeys = keys == null || isPlain(keys);
        hasPlainValues = values == null || isPlain(values);
        threshold = info == null ? 0 : info.threshold();

        rounding = info == null ? null : info.rounding();
        SyncHistory history = info == null ? null : info.declaration().getAnnotation(SyncHistory.class);
        historyTicks = history == null || kind != Kind.VARIABLE ? 0 : history.ticks();
        initial = info == null ? Bytes.NONE : info.initial();
        chosen = audience == Audience.CHOSEN
                ? new WatchedField(
                        index + 1, id, Kind.CHOSEN_PLAYERS, lineage, holder, null, Audience.WORKERS, persisted)
                : null;
    }

    static WatchedField of(StateKey key) {
        return (WatchedField) key.field();
    }

    /** Keeps a value as it is now. Most are immutable and have an exact equals; the others are kept as their bytes. */
    static @Nullable Object freeze(@Nullable ValueType<Object> type, @Nullable Object value) {
        return value == null || type == null || isPlain(type)
                ? value
                : new FrozenBytes(type, TypeRef.of(type.raw()), type.encode(value));
    }

    /** What {@link #freeze(Object)} makes of the value with these bytes. */
    Object valueFrom(byte[] bytes) {
        ValueType<Object> type = requireNonNull(values);
        return hasPlainValues ? type.decode(bytes) : new FrozenBytes(type, valueType(), bytes);
    }

    /** What {@link #keyOf} makes of the key with these bytes. */
    StateKey keyFrom(byte[] bytes) {
        ValueType<Object> type = requireNonNull(keys);
        return new StateKey(this, hasPlainKeys ? type.decode(bytes) : new FrozenBytes(type, javaTypes.get(0), bytes));
    }

    /** A list of players as a value, where nobody is no value. */
    static @Nullable Object players(Collection<String> players) {
        return players.isEmpty() ? null : new TreeSet<>(players);
    }

    StateKey keyOf(@Nullable Object entry) {
        if (entry == null) {
            return whole;
        }
        return hasPlainKeys
                ? new StateKey(this, entry)
                : keyFrom(requireNonNull(keys).encode(entry));
    }

    @Nullable
    Object freeze(@Nullable Object value) {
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
        return entry instanceof String || entry instanceof Integer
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
    public @Nullable Object entryOf(StateKey key) {
        return key.entry() instanceof FrozenBytes encoded ? encoded.thaw() : key.entry();
    }

    @Override
    protected Object thaw(Object value) {
        return value instanceof FrozenBytes encoded ? encoded.thaw() : value;
    }

    static String text(@Nullable ValueType<Object> type, Object frozen) {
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
    protected boolean raisesEvents(boolean written) {
        return kind == Kind.MAP || kind == Kind.VARIABLE || (kind == Kind.DATA_SET && !written);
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

    private static Lineage pseudo(String name) {
        return new Lineage(name, new Names(name, List.of()));
    }

    private static List<TypeRef> typesOf(DeclaredField info, Class<?> holder) {
        TypeRef declarer = TypeRef.of(holder);
        while (declarer.raw() != info.declaration().getDeclaringClass()) {
            declarer = requireNonNull(declarer.superclass());
        }
        return declarer.resolve(info.declaration().getGenericType()).arguments();
    }

    private static boolean isPlain(ValueType<Object> type) {
        return !type.custom() && IS_PLAIN.get(type.raw());
    }

    private static Kind kindOf(DeclaredField info) {
        return info.keys() != null ? Kind.MAP : info.object() instanceof DataSet<?> ? Kind.DATA_SET : Kind.VARIABLE;
    }

    private static Audience audienceOf(DeclaredField info) {
        VisibleTo declared = info.declaration().getAnnotation(VisibleTo.class);
        return declared == null ? Audience.EVERYONE : declared.value();
    }
}
