package dev.replicheck.specs.map;

import static net.jqwik.api.Arbitraries.integers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.MapChange;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.simnet.Links;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tag;

/** Whatever is done to a {@link NetworkMap}, it answers and ends as a {@link HashMap} does. */
@Tag("M4")
class AgainstAPlainMapTest {
    record Call(String text, Function<Map<Integer, String>, Object> code) {
        static Call doing(String text, Consumer<Map<Integer, String>> code) {
            return new Call(text, map -> {
                code.accept(map);
                return map.size();
            });
        }

        void check(Map<Integer, String> actual, Map<Integer, String> plain) {
            assertThat(code.apply(actual)).as(text).isEqualTo(code.apply(plain));
            assertThat(actual).as("after %s", text).isEqualTo(plain);
        }

        @Override
        public String toString() {
            return text;
        }
    }

    @Property(tries = 200, seed = "4")
    void beforeTheSpawn(@ForAll("calls") List<Call> calls) {
        NetworkMap<Integer, String> slots = new NetworkMap<>();
        Map<Integer, String> plain = new HashMap<>();
        Map<Integer, String> rebuilt = rebuiltFromEvents(slots);

        calls.forEach(call -> call.check(slots, plain));

        assertThat(rebuilt).isEqualTo(plain);
    }

    @Property(tries = 40, seed = "4")
    @Tag("M5")
    @Tag("M8")
    @Tag("M14")
    void onEveryCopyAcrossTicksAndHandovers(@ForAll Simulation sim, @ForAll("ticks") List<List<Call>> ticks) {
        Cluster cluster = Chest.CLUSTER.links(Links.mobile()).start(sim);
        Replicas<Chest> chest = Chest.holding(cluster);
        Map<Integer, String> plain = new HashMap<>();
        Map<Integer, String> rebuilt = rebuiltFromEvents(chest.on(cluster.client("alice")).slots);

        for (List<Call> calls : ticks) {
            chest.onAuthority(it -> calls.forEach(call -> call.check(it.slots, plain)));
            cluster.handOver(chest, cluster.worker(sim.random("target").nextInt(1, 3)));
            cluster.tick();
        }
        cluster.settle();

        assertThat(chest.holders())
                .hasSize(3)
                .allSatisfy(node -> assertThat(chest.on(node).slots).isEqualTo(plain));
        assertThat(rebuilt).isEqualTo(plain);
    }

    @Provide
    Arbitrary<List<List<Call>>> ticks() {
        return call().list().ofMaxSize(6).list().ofMaxSize(20);
    }

    @Provide
    Arbitrary<List<Call>> calls() {
        return call().list().ofMaxSize(40);
    }

    /** Few keys and values, so that calls meet. */
    private static Arbitrary<Call> call() {
        Arbitrary<String> items = Arbitraries.of("", "ore", "gem");
        return Combinators.combine(integers().between(0, 3), items, items)
                .flatAs((key, item, other) -> Arbitraries.of(callsWith(key, item, other)));
    }

    private static List<Call> callsWith(int key, String item, String other) {
        String with = " " + List.of(key, item, other);
        return List.of(
                new Call("put" + with, map -> map.put(key, item)),
                new Call("get" + with, map -> map.get(key)),
                new Call("containsKey" + with, map -> map.containsKey(key)),
                new Call("containsValue" + with, map -> map.containsValue(item)),
                new Call("remove" + with, map -> map.remove(key)),
                new Call("remove if" + with, map -> map.remove(key, item)),
                new Call("putIfAbsent" + with, map -> map.putIfAbsent(key, item)),
                new Call("replace" + with, map -> map.replace(key, item)),
                new Call("replace if" + with, map -> map.replace(key, item, other)),
                new Call("compute" + with, map -> map.compute(key, (k, old) -> item.equals(old) ? null : other)),
                new Call("computeIfAbsent" + with, map -> map.computeIfAbsent(key, k -> item)),
                new Call("computeIfPresent" + with, map -> map.computeIfPresent(key, (k, old) -> item)),
                new Call("merge" + with, map -> map.merge(key, item, (old, given) -> old.equals(given) ? null : other)),
                Call.doing("putAll" + with, map -> map.putAll(Map.of(key, item, key + 1, other))),
                Call.doing("replaceAll" + with, map -> map.replaceAll((k, old) -> k < key ? item : old)),
                Call.doing("clear", Map::clear));
    }

    private static Map<Integer, String> rebuiltFromEvents(NetworkMap<Integer, String> slots) {
        Map<Integer, String> rebuilt = new HashMap<>();
        slots.onChanged(change -> {
            String old = change.kind() == MapChange.Kind.REMOVED
                    ? rebuilt.remove(change.key())
                    : rebuilt.put(change.key(), change.newValue());
            assertThat(change.oldValue()).isEqualTo(old).isNotEqualTo(change.newValue());
        });
        return rebuilt;
    }
}
