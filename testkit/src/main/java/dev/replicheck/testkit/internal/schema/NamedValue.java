package dev.replicheck.testkit.internal.schema;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.codec.NetworkSerializable;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.codec.TypeRef;
import dev.replicheck.testkit.internal.invariant.Change;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A value taken apart by the names of its parts, so that builds with different classes can be compared. It is made by
 * reflection from the object that game code reads, and owes nothing to the runtime's shapes and translations.
 */
public sealed interface NamedValue {
    /** What a build may be left without, and still be said to have the value. */
    enum Loss {
        /** As for a map's key. A component that only one build has must be zero. */
        NOTHING,
        /** As for an RPC's argument. */
        PARTS,
        /** As for a field's value, where a list also leaves out elements with unknown constants. */
        PARTS_AND_ELEMENTS
    }

    /** Of a value as a checker keeps it. */
    static NamedValue of(Object frozen) {
        if (frozen instanceof NamedValue named) {
            return named;
        }
        return frozen instanceof FrozenBytes encoded ? encoded.named() : of(frozen, TypeRef.of(frozen.getClass()));
    }

    static NamedValue of(Object value, TypeRef type) {
        if (value instanceof Enum<?> constant) {
            return Constant.of(constant);
        } else if (value instanceof List<?> list) {
            TypeRef element = Elements.typeIn(type);
            return new Elements(list.stream().map(it -> of(it, element)).toList(), element);
        } else if (value instanceof NetworkSerializable own) {
            ByteWriter out = new ByteWriter();
            own.write(out);
            return new Whole(new Bytes(out.toByteArray()));
        } else if (value instanceof byte[] bytes) {
            return new Whole(new Bytes(bytes));
        }
        return value.getClass().isRecord() ? Parts.of(value, type) : new Whole(value);
    }

    /** Whether two kept values agree in all that both of their builds know of. */
    static boolean alike(@Nullable Object one, @Nullable Object other) {
        if (Change.same(one, other)) {
            return true;
        } else if (one == null || other == null) {
            return false;
        }
        boolean areOfOneType = (one instanceof FrozenBytes a && other instanceof FrozenBytes b)
                ? a.type.codec() == b.type.codec()
                : (one.getClass() == other.getClass() && !(one instanceof NamedValue));
        return !areOfOneType && of(one).agreesWith(of(other), Loss.PARTS_AND_ELEMENTS);
    }

    boolean agreesWith(NamedValue other, Loss loss);

    /** Whether a type can express this. It cannot express a constant that it lacks. */
    boolean fits(TypeRef type, Loss loss);

    /** Whether it is what a build makes up for a component that the writer did not have. */
    boolean isZero();

    /** A hash on which values that agree agree, as long as the parts that only one has are zero. */
    int sharedHash();

    /** This, without the parts that a type lacks. */
    default NamedValue narrowedTo(TypeRef type) {
        return this;
    }

    /** This, with the parts that only an earlier value has. */
    default NamedValue over(NamedValue earlier) {
        return this;
    }

    /** A number, a text, or anything else that has no named parts. */
    record Whole(Object value) implements NamedValue {
        @Override
        public boolean agreesWith(NamedValue other, Loss loss) {
            if (!(other instanceof Whole that)) {
                return false;
            } else if (value instanceof Number a && that.value instanceof Number b && a.getClass() != b.getClass()) {
                return (Double.isFinite(a.doubleValue()) && Double.isFinite(b.doubleValue()))
                        ? exactly(a).compareTo(exactly(b)) == 0
                        : Double.compare(a.doubleValue(), b.doubleValue()) == 0;
            }
            return (isOpaque(value) || isOpaque(that.value))
                    ? haveEqualFields(value, that.value)
                    : value.equals(that.value);
        }

        @Override
        public boolean fits(TypeRef type, Loss loss) {
            return true;
        }

        @Override
        public boolean isZero() {
            return (value instanceof Number number && number.doubleValue() == 0)
                    || (value instanceof Bytes bytes && bytes.array().length == 0)
                    || List.of("", false, '\0', new UUID(0, 0)).contains(value);
        }

        @Override
        public int sharedHash() {
            if (value instanceof Number number) {
                return number.intValue();
            } else if (value instanceof Bytes bytes) {
                return bytes.array().length == 0 ? 0 : bytes.hashCode();
            }
            return value instanceof String || value instanceof UUID ? value.hashCode() : 0;
        }

        @Override
        public String toString() {
            return isOpaque(value) ? value.getClass().getSimpleName() : value.toString();
        }

        private static BigDecimal exactly(Number number) {
            return number instanceof Long whole ? BigDecimal.valueOf(whole) : new BigDecimal(number.doubleValue());
        }

        /** Whether it is of a class of the game's that has a registered codec, and perhaps no equals. */
        private static boolean isOpaque(Object value) {
            return !(value instanceof Bytes) && !value.getClass().getModule().isNamed();
        }

        /** Only numbers and texts are compared, since anything else may have no equals either. */
        private static boolean haveEqualFields(Object one, Object other) {
            for (Field own : one.getClass().getDeclaredFields()) {
                boolean isPlain = own.getType().isPrimitive() || own.getType() == String.class;
                for (Field theirs : other.getClass().getDeclaredFields()) {
                    if (isPlain
                            && !Modifier.isStatic(own.getModifiers())
                            && own.getName().equals(theirs.getName())
                            && own.getType() == theirs.getType()
                            && !Objects.equals(Parts.read(own, one), Parts.read(theirs, other))) {
                        return false;
                    }
                }
            }
            return true;
        }
    }

    /** A constant of an enum. */
    record Constant(Names names, boolean isZero) implements NamedValue {
        private static final ClassValue<Map<String, Constant>> ALL = new ClassValue<>() {
            @Override
            protected Map<String, Constant> computeValue(Class<?> type) {
                return Stream.of(type.getDeclaredFields())
                        .filter(Field::isEnumConstant)
                        .collect(Collectors.toMap(
                                Field::getName,
                                it -> new Constant(
                                        Names.ofMember(it),
                                        it.getName().equals(((Enum<?>) type.getEnumConstants()[0]).name()))));
            }
        };

        static Constant of(Enum<?> constant) {
            return requireNonNull(ALL.get(constant.getDeclaringClass()).get(constant.name()));
        }

        @Override
        public boolean agreesWith(NamedValue other, Loss loss) {
            return other instanceof Constant that && names.overlaps(that.names);
        }

        @Override
        public boolean fits(TypeRef type, Loss loss) {
            return !type.raw().isEnum() || ALL.get(type.raw()).values().stream().anyMatch(it -> agreesWith(it, loss));
        }

        /** It may have been renamed. */
        @Override
        public int sharedHash() {
            return 0;
        }

        @Override
        public String toString() {
            return names.current();
        }
    }

    /** A list. */
    record Elements(List<NamedValue> elements, TypeRef type) implements NamedValue {
        static TypeRef typeIn(TypeRef list) {
            return list.arguments().isEmpty()
                    ? TypeRef.of(Object.class)
                    : list.arguments().get(0);
        }

        @Override
        public boolean agreesWith(NamedValue other, Loss loss) {
            if (!(other instanceof Elements that)) {
                return false;
            }
            List<NamedValue> ours = seenAs(that.type, loss);
            List<NamedValue> theirs = that.seenAs(type, loss);
            return ours.size() == theirs.size()
                    && IntStream.range(0, ours.size()).allMatch(i -> ours.get(i).agreesWith(theirs.get(i), loss));
        }

        @Override
        public boolean fits(TypeRef list, Loss loss) {
            return loss == Loss.PARTS_AND_ELEMENTS || elements.stream().allMatch(it -> it.fits(typeIn(list), loss));
        }

        @Override
        public boolean isZero() {
            return elements.isEmpty();
        }

        @Override
        public NamedValue narrowedTo(TypeRef list) {
            return new Elements(
                    elements.stream().map(it -> it.narrowedTo(typeIn(list))).toList(), type);
        }

        @Override
        public int sharedHash() {
            return elements.stream().mapToInt(NamedValue::sharedHash).reduce(0, (hash, next) -> 31 * hash + next);
        }

        @Override
        public String toString() {
            return elements.toString();
        }

        private List<NamedValue> seenAs(TypeRef element, Loss loss) {
            return elements.stream()
                    .filter(it -> loss != Loss.PARTS_AND_ELEMENTS || it.fits(element, loss))
                    .toList();
        }
    }

    /** One component of a record. */
    record Part(Names names, NamedValue value) {
        @Override
        public String toString() {
            return names.current() + "=" + value;
        }
    }

    /** A record. */
    record Parts(String type, List<Part> parts) implements NamedValue {
        private record Member(Field field, Names names) {}

        private static final ClassValue<List<Member>> MEMBERS = new ClassValue<>() {
            @Override
            protected List<Member> computeValue(Class<?> type) {
                return Stream.of(type.getDeclaredFields())
                        .filter(it -> type.isRecord() && !Modifier.isStatic(it.getModifiers()))
                        .map(it -> new Member(it, Names.ofMember(it)))
                        .toList();
            }
        };

        static Parts of(Object record, TypeRef type) {
            TypeRef own = type.raw() == record.getClass() ? type : TypeRef.of(record.getClass());
            List<Part> parts = new ArrayList<>();
            for (Member member : MEMBERS.get(own.raw())) {
                Object value = read(member.field(), record);
                if (value != null) {
                    parts.add(new Part(
                            member.names(),
                            NamedValue.of(value, own.resolve(member.field().getGenericType()))));
                }
            }
            return new Parts(own.raw().getSimpleName(), parts);
        }

        static @Nullable Object read(Field field, Object holder) {
            try {
                return field.trySetAccessible() ? field.get(holder) : null;
            } catch (IllegalAccessException e) {
                throw new LinkageError(field + " was made accessible", e);
            }
        }

        @Override
        public boolean agreesWith(NamedValue other, Loss loss) {
            return other instanceof Parts that
                    && holdsOfEachPair(
                            that.parts, Part::names, loss, (ours, theirs) -> ours.agreesWith(theirs.value(), loss))
                    && (loss != Loss.NOTHING || that.holdsOfEachPair(parts, Part::names, loss, (theirs, ours) -> true));
        }

        @Override
        public boolean fits(TypeRef record, Loss loss) {
            return holdsOfEachPair(
                    MEMBERS.get(record.raw()),
                    Member::names,
                    loss,
                    (ours, member) -> ours.fits(record.resolve(member.field().getGenericType()), loss));
        }

        @Override
        public boolean isZero() {
            return parts.stream().allMatch(part -> part.value().isZero());
        }

        /** Components may have been put in another order. */
        @Override
        public int sharedHash() {
            return parts.stream()
                    .mapToInt(part ->
                            Long.hashCode(0x9E3779B97F4A7C15L * part.value().sharedHash()))
                    .sum();
        }

        @Override
        public NamedValue narrowedTo(TypeRef record) {
            List<@Nullable Member> partners = partnersAmong(MEMBERS.get(record.raw()), Member::names);
            List<Part> kept = new ArrayList<>();
            for (int i = 0; i < parts.size(); i++) {
                Member member = partners.get(i);
                if (member != null) {
                    TypeRef declared = record.resolve(member.field().getGenericType());
                    kept.add(new Part(parts.get(i).names(), parts.get(i).value().narrowedTo(declared)));
                }
            }
            return new Parts(type, kept);
        }

        @Override
        public NamedValue over(NamedValue earlier) {
            if (!(earlier instanceof Parts before)) {
                return this;
            }
            List<@Nullable Part> partners = partnersAmong(before.parts, Part::names);
            List<Part> merged = new ArrayList<>();
            for (int i = 0; i < parts.size(); i++) {
                Part own = parts.get(i);
                Part old = partners.get(i);
                merged.add(
                        old == null
                                ? own
                                : new Part(
                                        own.names().after(old.names()),
                                        own.value().over(old.value())));
            }
            before.parts.stream().filter(part -> !partners.contains(part)).forEach(merged::add);
            return new Parts(type, merged);
        }

        @Override
        public String toString() {
            return type + parts;
        }

        private <T> List<@Nullable T> partnersAmong(List<T> others, Function<T, Names> namesOf) {
            return Names.pair(parts.stream().map(Part::names).toList(), others, namesOf);
        }

        private <T> boolean holdsOfEachPair(
                List<T> others, Function<T, Names> namesOf, Loss loss, BiPredicate<NamedValue, T> test) {
            List<@Nullable T> partners = partnersAmong(others, namesOf);
            return IntStream.range(0, parts.size()).allMatch(i -> {
                T partner = partners.get(i);
                NamedValue own = parts.get(i).value();
                return partner == null ? (loss != Loss.NOTHING || own.isZero()) : test.test(own, partner);
            });
        }
    }
}
