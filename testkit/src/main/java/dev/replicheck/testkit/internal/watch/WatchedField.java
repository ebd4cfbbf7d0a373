package dev.replicheck.testkit.internal.watch;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.SyncHistory;
import dev.replicheck.runtime.VisibleTo;
import dev.replicheck.runtime.binding.DataSet;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.codec.ValueType;
import dev.replicheck.runtime.internal.probe.CopyProbe;
import dev.replicheck.runtime.internal.probe.DeclaredField;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.testkit.internal.invariant.StateField;
import dev.replicheck.testkit.internal.invariant.StateKey;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.List;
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

    private final List<String> formerNames;
    private final boolean hasPlainKeys;
    private final boolean hasPlainValues;

    /** The owner. */
    WatchedField() {
        this(0, CopyProbe.OWNER, Kind.OWNER, "owner", null, Audience.EVERYONE, true);
    }

    /** The name is without its class, unless another field is called the same. */
    WatchedField(int index, DeclaredField info, String name) {
        this(
                index,
                info.id(),
                kindOf(info),
                name,
                info,
                audienceOf(info),
                info.declaration().isAnnotationPresent(Persist.class));
    }

    private WatchedField(
            int index,
            int id,
            Kind kind,
            String name,
            @Nullable DeclaredField info,
            Audience audience,
            boolean persisted) {
        super(
                name,
                persisted,
                info != null && info.values().mutable(),
                info != null && (info.unreliable() || info.threshold() > 0));
        this.index = index;
        this.id = id;
        this.kind = kind;

        this.audience = audience;

        fullName = info == null ? name : info.name();
        formerNames = info == null || !persisted
                ? List.of()
                : List.of(info.declaration().getAnnotation(Persist.class).formerly());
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
                        index + 1, id, Kind.CHOSEN_PLAYERS, "audience of " + name, null, Audience.WORKERS, persisted)
                : null;
    }

    static WatchedField of(StateKey key) {
        return (WatchedField) key.field();
    }

    /** Keeps a value as it is now. Most are immutable and have an exact equals; the others are kept as their bytes. */
    static @Nullable Object freeze(@Nullable ValueType<Object> type, @Nullable Object value) {
        return value == null || type == null || isPlain(type) ? value : new Bytes(type.encode(value));
    }

    /** What {@link #freeze} makes of the value with these bytes. */
    static Object frozen(@Nullable ValueType<Object> type, byte[] bytes) {
        return type != null && isPlain(type) ? type.decode(bytes) : new Bytes(bytes);
    }

    /** A list of players as a value, where nobody is no value. */
    static @Nullable Object players(Collection<String> players) {
        return players.isEmpty() ? null : new TreeSet<>(players);
    }

    StateKey keyOf(@Nullable Object entry) {
        return entry == null ? whole : new StateKey(this, hasPlainKeys ? entry : freeze(keys, entry));
    }

    @Nullable
    Object freeze(@Nullable Object value) {
        return hasPlainValues ? value : freeze(values, value);
    }

    /** P5: whether the field says that it was once saved under this name. */
    boolean wasCalled(String saved) {
        String component = fullName.substring(0, fullName.indexOf('.') + 1);
        return formerNames.stream().anyMatch(former -> saved.equals(former) || saved.equals(component + former));
    }

    @Override
    public @Nullable Object entryOf(StateKey key) {
        return key.entry() instanceof Bytes bytes ? requireNonNull(keys).decode(bytes.array()) : key.entry();
    }

    @Override
    protected Object thaw(Object value) {
        return value instanceof Bytes bytes ? requireNonNull(values).decode(bytes.array()) : value;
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
