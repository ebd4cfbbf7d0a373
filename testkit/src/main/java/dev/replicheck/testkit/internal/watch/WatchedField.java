package dev.replicheck.testkit.internal.watch;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.VisibleTo;
import dev.replicheck.runtime.binding.DataSet;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.codec.ValueType;
import dev.replicheck.runtime.internal.probe.CopyProbe;
import dev.replicheck.runtime.internal.probe.DeclaredField;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.testkit.internal.ledger.Layout;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One replicated field of an entity, and how to read it as game code does. The owner and each chosen audience count as
 * fields too, so that whatever is checked of state is checked of them.
 */
final class WatchedField {
    enum Kind {
        MAP,
        VARIABLE,
        DATA_SET,
        OWNER,
        CHOSEN_PLAYERS
    }

    /** The ledger's key for an entry of a map, or with no entry for another field. */
    record Key(WatchedField field, @Nullable Object entry) {
        // Written out because it is hot, and a record's own is slow until the last tier of the JIT has compiled it.
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Key that && field == that.field && Objects.equals(entry, that.entry);
        }

        @Override
        public int hashCode() {
            return 31 * field.id + Objects.hashCode(entry);
        }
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

    /** Tells the ledger what these keys mean. */
    static final Layout LAYOUT = new Layout() {
        @Override
        public String keyText(Object key) {
            WatchedField field = of(key);
            Object entry = ((Key) key).entry();
            return entry == null ? field.name : field.name + "[" + text(field.keys, entry) + "]";
        }

        @Override
        public String valueText(Object key, Object value) {
            return text(of(key).values, value);
        }

        @Override
        public boolean isPersisted(Object key) {
            return of(key).persisted;
        }

        @Override
        public boolean isLoose(Object key) {
            return of(key).loose;
        }

        @Override
        public boolean isMutable(Object key) {
            return of(key).mutable;
        }

        @Override
        public Object fieldOf(Object key) {
            return of(key).whole;
        }

        @Override
        public boolean isNearEnough(Object key, @Nullable Object found, @Nullable Object expected) {
            if (found instanceof Vec3 one && expected instanceof Vec3 other) {
                return one.distanceTo(other) < of(key).threshold;
            }
            return found instanceof Number one
                    && expected instanceof Number other
                    && Math.abs(one.doubleValue() - other.doubleValue()) < of(key).threshold;
        }

        @Override
        public boolean raisesEvents(Object key, boolean written) {
            Kind kind = of(key).kind;
            return kind == Kind.MAP || kind == Kind.VARIABLE || (kind == Kind.DATA_SET && !written);
        }
    };

    final int id;
    final Kind kind;
    final Key whole = new Key(this, null);

    /** Without its class, unless another field is called the same. */
    final String name;

    /** As it is saved. */
    final String fullName;

    final @Nullable ValueType<Object> keys;
    final @Nullable ValueType<Object> values;
    final Audience audience;
    final boolean persisted;
    final boolean mutable;
    final boolean loose;
    final boolean quantised;
    final double threshold;
    final byte[] initial;

    /** The field that holds this one's audience, if that is chosen. */
    final @Nullable WatchedField chosen;

    /** The owner. */
    WatchedField() {
        this(CopyProbe.OWNER, Kind.OWNER, "owner", null, Audience.EVERYONE, true);
    }

    WatchedField(DeclaredField info, String name) {
        this(
                info.id(),
                kindOf(info),
                name,
                info,
                audienceOf(info),
                info.declaration().isAnnotationPresent(Persist.class));
    }

    private WatchedField(
            int id, Kind kind, String name, @Nullable DeclaredField info, Audience audience, boolean persisted) {
        this.id = id;
        this.kind = kind;
        this.name = name;
        this.audience = audience;
        this.persisted = persisted;
        fullName = info == null ? name : info.name();
        keys = info == null ? null : info.keys();
        values = info == null ? null : info.values();
        mutable = values != null && values.mutable();
        threshold = info == null ? 0 : info.threshold();
        loose = info != null && (info.unreliable() || threshold > 0);
        quantised = info != null && info.quantised();
        initial = info == null ? Bytes.NONE : info.initial();
        chosen = audience == Audience.CHOSEN
                ? new WatchedField(id, Kind.CHOSEN_PLAYERS, "audience of " + name, null, Audience.WORKERS, persisted)
                : null;
    }

    static WatchedField of(Object key) {
        return ((Key) key).field();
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

    Key keyOf(@Nullable Object entry) {
        return entry == null ? whole : new Key(this, freeze(keys, entry));
    }

    /** The object that game code would use as this key. */
    @Nullable
    Object entryOf(Key key) {
        return key.entry() instanceof Bytes bytes ? requireNonNull(keys).decode(bytes.array()) : key.entry();
    }

    static String text(@Nullable ValueType<Object> type, Object frozen) {
        return type != null && frozen instanceof Bytes bytes ? type.describe(bytes.array()) : frozen.toString();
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
