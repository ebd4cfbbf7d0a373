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
            return Numbers.of(number).map(value -> type.write(value, "", Refs.BY_ID));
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
