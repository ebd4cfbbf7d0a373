package dev.replicheck.testkit.internal.plan;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns one run's live arguments into stored values and back. */
public final class Arguments {
    /** How deep lists and records may nest in one argument. */
    public static final int MAX_DEPTH = 32;

    private record Naming<T>(
            String kind,
            Class<T> type,
            Function<? super T, String> nameOf,
            Function<String, ? extends @Nullable T> find) {
        String name(Object thing) {
            return nameOf.apply(type.cast(thing));
        }

        Naming<T> findingNothing() {
            return new Naming<>(kind, type, nameOf, name -> null);
        }
    }

    private final List<Naming<?>> namings = new ArrayList<>();
    private final List<Codec> codecs = new ArrayList<>();

    /** Stores things of this type by name. {@code find} returns null for one that is gone. */
    public <T> void name(
            String kind,
            Class<T> type,
            Function<? super T, String> nameOf,
            Function<String, ? extends @Nullable T> find) {
        namings.add(new Naming<>(kind, type, nameOf, find));
    }

    /** For a run that is over. Its steps still need to store simpler values, and must not keep the run alive by that. */
    public void forgetLiveThings() {
        namings.replaceAll(Naming::findingNothing);
    }

    public void addCodec(Codec codec) {
        codecs.add(codec);
    }

    /** The thing's name, or null if it is not of a named type. */
    public @Nullable String nameOf(Object thing) {
        Value.Named named = named(thing);
        return named == null ? null : named.name();
    }

    /** As {@link #nameOf}, but text is its own name. */
    public @Nullable String nameOrText(Object thing) {
        return thing instanceof String text ? text : nameOf(thing);
    }

    public Value encode(@Nullable Object value) {
        return encode(value, 0);
    }

    private Value encode(@Nullable Object value, int depth) {
        if (value == null) {
            throw new IllegalArgumentException(
                    "A plan cannot store null. Draw a boolean that says whether it is there.");
        }
        if (depth > MAX_DEPTH) {
            throw new IllegalArgumentException("A plan cannot store a value nested more than " + MAX_DEPTH + " deep.");
        }
        if (value instanceof Value stored) {
            return stored;
        }
        if (ScalarType.of(value) != null) {
            return new Value.Scalar(value);
        }
        if (value instanceof byte[] bytes) {
            return new Value.Bytes(HexFormat.of().formatHex(bytes));
        }
        if (value instanceof Enum<?> constant) {
            return new Value.Constant(constant.getDeclaringClass().getName(), constant.name());
        }
        if (value instanceof List<?> list) {
            return new Value.Sequence(
                    list.stream().map(it -> encode(it, depth + 1)).toList());
        }
        Value.Named named = named(value);
        if (named != null) {
            return named;
        }
        if (value instanceof Record record) {
            return new Value.Compound(
                    record.getClass().getName(),
                    StoredTypes.components(record).stream()
                            .map(it -> encode(it, depth + 1))
                            .toList());
        }
        for (Codec codec : codecs) {
            byte[] bytes = codec.encode(value);
            if (bytes != null) {
                return new Value.Encoded(
                        value.getClass().getName(), HexFormat.of().formatHex(bytes));
            }
        }
        throw new IllegalArgumentException(
                "A plan cannot store a " + value.getClass().getName()
                        + ", so a failure could not be replayed. Draw its parts (numbers, strings, enums, records, lists)"
                        + " and build it inside the step, or register a codec for it with the game.");
    }

    /** An equal value that shares nothing changeable with this one, which a plan must be able to store. */
    @SuppressWarnings("unchecked") // each part is copied to its own class, or from a list of the JDK's to an ArrayList
    public <T> T copy(T value) {
        if (value instanceof Value || value instanceof Enum<?> || ScalarType.of(value) != null) {
            return value;
        }
        if (value instanceof byte[] bytes) {
            return (T) bytes.clone();
        }
        if (value instanceof List<?> list) {
            return (T) StoredTypes.listLike(
                    list, list.stream().<Object>map(this::copy).toList());
        }
        if (named(value) != null) {
            return value;
        }
        if (value instanceof Record record) {
            List<Object> parts = StoredTypes.components(record).stream()
                    .map(it -> copy(requireNonNull(it)))
                    .toList();
            return (T) StoredTypes.construct(record.getClass(), parts);
        }
        return (T) decode((Value.Encoded) encode(value));
    }

    /** The live value, or null if it names something that is gone. */
    public @Nullable Object decode(Value value) {
        if (value instanceof Value.Scalar scalar) {
            return scalar.value();
        }
        if (value instanceof Value.Bytes bytes) {
            return HexFormat.of().parseHex(bytes.hex());
        }
        if (value instanceof Value.Constant constant) {
            return StoredTypes.constant(constant.type(), constant.name());
        }
        if (value instanceof Value.Sequence sequence) {
            return decodeAll(sequence.elements());
        }
        if (value instanceof Value.Compound compound) {
            List<Object> components = decodeAll(compound.components());
            return components == null ? null : StoredTypes.construct(StoredTypes.load(compound.type()), components);
        }
        return value instanceof Value.Named named ? find(named) : decode((Value.Encoded) value);
    }

    private Object decode(Value.Encoded encoded) {
        Class<?> type = StoredTypes.load(encoded.type());
        for (Codec codec : codecs) {
            try {
                Object value = codec.decode(type, HexFormat.of().parseHex(encoded.hex()));
                if (value != null) {
                    return value;
                }
            } catch (RuntimeException e) {
                throw new PlanMismatch("the codec for " + encoded.type() + " cannot read the stored bytes: " + e, e);
            }
        }
        throw new PlanMismatch("no codec is registered for " + encoded.type());
    }

    private @Nullable List<Object> decodeAll(List<Value> values) {
        List<Object> decoded = new ArrayList<>();
        for (Value value : values) {
            Object live = decode(value);
            if (live == null) {
                return null;
            }
            decoded.add(live);
        }
        return decoded;
    }

    private Value.@Nullable Named named(Object thing) {
        for (Naming<?> naming : namings) {
            if (naming.type().isInstance(thing)) {
                return new Value.Named(naming.kind(), naming.name(thing));
            }
        }
        return null;
    }

    private @Nullable Object find(Value.Named named) {
        for (Naming<?> naming : namings) {
            if (naming.kind().equals(named.kind())) {
                return naming.find().apply(named.name());
            }
        }
        throw new PlanMismatch("this test has nothing of the kind \"" + named.kind() + "\"");
    }

    /** Lets plans store values that are not scalars, enums, records or lists. */
    public interface Codec {
        /** The value's bytes, or null if this codec does not know its type. */
        byte @Nullable [] encode(Object value);

        /** The value again, or null if this codec does not know the type. */
        @Nullable
        Object decode(Class<?> type, byte[] bytes);
    }
}
