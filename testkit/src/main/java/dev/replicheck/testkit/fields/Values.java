package dev.replicheck.testkit.fields;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.document.Value;
import dev.replicheck.runtime.internal.settings.Bounds;
import dev.replicheck.runtime.internal.settings.NumberType;
import dev.replicheck.runtime.internal.settings.Refs;
import dev.replicheck.runtime.internal.settings.SettingMember;
import dev.replicheck.runtime.internal.settings.SettingType;
import dev.replicheck.runtime.internal.settings.SettingType.ListType;
import dev.replicheck.runtime.internal.settings.SettingType.MapType;
import dev.replicheck.runtime.internal.settings.SettingType.RecordType;
import dev.replicheck.runtime.internal.settings.SettingType.TextType;
import dev.replicheck.runtime.internal.settings.SettingType.WordType;
import dev.replicheck.runtime.reflect.InvalidDataException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Tuple;

/** Generates the trees of valid values, since a tree is immutable and never null. */
final class Values {
    /** How far above its least length a text, list or map may go when nothing else bounds it. */
    private static final int SPARE_LENGTH = 8;
    /** The most that a declared length is followed, to keep nested lists affordable. */
    private static final int MAX_SPARE_LENGTH = 256;

    /** Decimal places beyond those of the bounds, so that a narrow range still has values inside it. */
    private static final int EXTRA_PLACES = 3;

    private final List<Value> references = new ArrayList<>(List.of(Value.NULL));

    Values(List<EntityId> targets) {
        targets.forEach(id -> references.add(Value.of(Refs.BY_ID.name(id))));
    }

    Arbitrary<Map<String, Value>> members(List<SettingMember> members) {
        return Combinators.combine(members.stream().map(this::member).toList()).as(values -> {
            Map<String, Value> named = new LinkedHashMap<>();
            members.forEach(member -> named.put(member.name(), values.get(named.size())));
            return named;
        });
    }

    private Arbitrary<Value> member(SettingMember member) {
        Arbitrary<Value> values = of(member.type());
        return member.validator() == null
                ? values
                : values.filter(value -> passes(() -> member.read(value, member.name(), Refs.BY_ID)));
    }

    private Arbitrary<Value> of(SettingType type) {
        if (type instanceof NumberType number) {
            return number(number).map(value -> type.write(value, "", Refs.BY_ID));
        }
        if (type instanceof TextType text) {
            return text(text.length());
        }
        if (type instanceof WordType word) {
            return word(word).map(value -> type.write(value, "", Refs.BY_ID));
        }
        if (type instanceof ListType list) {
            return sized(of(list.item()), list.length()).map(Value::list);
        }
        if (type instanceof MapType map) {
            return map(map);
        }
        if (type instanceof RecordType record) {
            return members(record.members())
                    .map(Value::object)
                    .filter(value -> passes(() -> record.read(value, "", Refs.BY_ID)));
        }
        return Arbitraries.of(references);
    }

    private Arbitrary<Value> map(MapType type) {
        Arbitrary<Map.Entry<Value, Value>> entries = Arbitraries.entries(of(type.keys()), of(type.values()));
        // Repeated keys are dropped and not redrawn, since a boolean or an enum soon runs out of them.
        return sized(entries, type.length())
                .map(drawn -> {
                    Map<Value, Value> items = new LinkedHashMap<>();
                    drawn.forEach(entry -> items.put(entry.getKey(), MapType.entry(entry.getKey(), entry.getValue())));
                    return List.copyOf(items.values());
                })
                .filter(items -> items.size() >= type.length().min())
                .map(Value::list);
    }

    /** Both ends of the range are included. */
    private static Arbitrary<?> number(NumberType type) {
        Bounds range = type.range();
        if (type.javaType() == Duration.class) {
            return wholes(range, 9, Long.MAX_VALUE).map(Duration::ofNanos);
        }
        if (type.javaType() == Float.class) {
            return decimals(range, Float.MAX_VALUE).map(value -> (float) value.doubleValue());
        }
        if (type.javaType() == Double.class) {
            return decimals(range, Double.MAX_VALUE).map(BigDecimal::doubleValue);
        }
        return wholes(range, 0, type.largest()).map(type::box);
    }

    private static Arbitrary<Long> wholes(Bounds range, int places, long largest) {
        return Arbitraries.longs()
                .between(
                        whole(range.min(), places, RoundingMode.CEILING, largest),
                        whole(range.max(), places, RoundingMode.FLOOR, largest));
    }

    private static long whole(double bound, int places, RoundingMode inwards, long largest) {
        return finite(bound, Double.MAX_VALUE)
                .movePointRight(places)
                .setScale(0, inwards)
                .min(BigDecimal.valueOf(largest))
                .max(BigDecimal.valueOf(~largest))
                .longValueExact();
    }

    private static Arbitrary<BigDecimal> decimals(Bounds range, double largest) {
        BigDecimal min = finite(range.min(), largest);
        BigDecimal max = finite(range.max(), largest);
        int places = Math.max(0, Math.max(min.scale(), max.scale())) + EXTRA_PLACES;
        return Arbitraries.bigDecimals().between(min, max).ofScale(places);
    }

    private static BigDecimal finite(double bound, double largest) {
        return BigDecimal.valueOf(Math.max(-largest, Math.min(largest, bound))).stripTrailingZeros();
    }

    private static Arbitrary<Value> text(Bounds length) {
        Arbitrary<Integer> points = Arbitraries.frequencyOf(
                Tuple.of(6, Arbitraries.integers().between(' ', '~').shrinkTowards('a')),
                Tuple.of(1, Arbitraries.integers().between(0, Character.MIN_SURROGATE - 1)),
                Tuple.of(1, Arbitraries.integers().between(Character.MAX_SURROGATE + 1, Character.MAX_CODE_POINT)));
        return sized(points, length)
                .map(drawn -> Value.of(drawn.stream().map(Character::toString).collect(Collectors.joining())));
    }

    private static Arbitrary<?> word(WordType type) {
        return type.javaType() == UUID.class
                ? Combinators.combine(Arbitraries.longs(), Arbitraries.longs()).as(UUID::new)
                : Arbitraries.of(type.choices());
    }

    private static <T> Arbitrary<List<T>> sized(Arbitrary<T> items, Bounds length) {
        int spare = Double.isInfinite(length.max()) ? SPARE_LENGTH : MAX_SPARE_LENGTH;
        return items.list().ofMinSize((int) length.min()).ofMaxSize((int) Math.min(length.max(), length.min() + spare));
    }

    private static boolean passes(Runnable check) {
        try {
            check.run();
            return true;
        } catch (InvalidDataException invalid) {
            return false;
        }
    }
}
