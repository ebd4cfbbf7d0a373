package dev.replicheck.specs.map;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.check.Invariant;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.GameNode;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Worker;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** Who may write a map, and how it behaves as a {@link Map}. */
class WritingTest {
    static final List<Consumer<NetworkMap<Integer, String>>> EVERY_WAY_TO_WRITE = List.of(
            slots -> slots.put(1, "gem"),
            slots -> slots.add(2, "gem"),
            slots -> slots.putIfAbsent(2, "gem"),
            slots -> slots.putAll(Map.of(2, "gem")),
            slots -> slots.replace(1, "gem"),
            slots -> assertThat(slots.replace(1, "ore", "gem")).isFalse(),
            slots -> slots.replaceAll((slot, item) -> "gem"),
            slots -> assertThat(slots.compute(1, (slot, item) -> "gem")).isEqualTo("ore"),
            slots -> assertThat(slots.computeIfAbsent(2, slot -> "gem")).isNull(),
            slots ->
                    assertThat(slots.computeIfPresent(1, (slot, item) -> "gem")).isEqualTo("ore"),
            slots -> assertThat(slots.merge(1, "gem", String::concat)).isEqualTo("ore"),
            slots -> assertThat(slots.remove(1)).isNull(),
            slots -> assertThat(slots.remove(1, "ore")).isFalse(),
            slots -> slots.setDirty(1),
            slots -> slots.clear());

    Cluster cluster;
    Replicas<Chest> chest;

    @BeforeEach
    void spawnAChestOfOre(Simulation sim) {
        cluster = Chest.CLUSTER.start(sim);
        chest = Chest.holding(cluster, "ore");
    }

    @SimTest(seeds = 1)
    @Tag("M3")
    @Tag("M4")
    void aWriteOnAProxyChangesNothingAndWarns(Simulation sim) {
        sim.ignore(Invariant.NO_IGNORED_WRITES);

        for (GameNode proxy : List.of(cluster.worker(2), cluster.client("alice"))) {
            EVERY_WAY_TO_WRITE.forEach(write -> chest.runOn(proxy, it -> write.accept(it.slots)));

            assertThat(chest.on(proxy).slots).containsOnly(entry(1, "ore"));
            assertThat(sim.warnings())
                    .filteredOn(warning -> warning.contains("Chest.slots of 'chest' on " + proxy.name()))
                    .hasSameSizeAs(EVERY_WAY_TO_WRITE);
        }
    }

    @SimTest(seeds = 1)
    @Tag("M3")
    void trySetSaysWhetherItWrote(Simulation sim) {
        List<Boolean> results = new ArrayList<>();

        chest.runOn(cluster.worker(2), it -> results.add(it.slots.trySet(2, "forged")));
        chest.runOn(cluster.worker(1), it -> results.add(it.slots.trySet(3, "gem")));
        cluster.settle();

        assertThat(results).containsExactly(false, true);
        assertThat(chest.on(cluster.worker(2)).slots).containsOnly(entry(1, "ore"), entry(3, "gem"));
        assertThat(sim.warnings()).isEmpty();
    }

    @SimTest(seeds = 1)
    @Tag("M3")
    void writesBeforeTheSpawnArePartOfTheFirstState() {
        Chest crate = new Chest();
        crate.slots.put(1, "rope");
        crate.slots.put(2, "rot");
        crate.slots.remove(2);

        Worker worker = cluster.worker(1);
        worker.run(() -> worker.node().spawn(worker.node().newEntity("crate").add(crate)));
        cluster.settle();

        assertThat(cluster.find("crate", Chest.class).on(cluster.client("alice")).slots)
                .containsOnly(entry(1, "rope"));
        assertThat(crate.slots.encodedBytes()).isEqualTo(6 + 5 + 4 + 6);
    }

    @SimTest(seeds = 1)
    @Tag("M4")
    void everyCopyReadsLikeAnyOtherMap() {
        assertThat(chest.holders()).hasSize(3).allSatisfy(node -> {
            Map<Integer, String> slots = chest.on(node).slots;

            assertThat(slots)
                    .isEqualTo(Map.of(1, "ore"))
                    .hasSameHashCodeAs(Map.of(1, "ore"))
                    .hasToString("{1=ore}");
            assertThat(slots.containsValue("ore")).isTrue();
            assertThat(slots.containsValue("gem")).isFalse();
            assertThat(slots.entrySet().contains(Map.entry(1, "ore"))).isTrue();
            assertThat(slots.entrySet().contains(Map.entry(1, "gem"))).isFalse();
            assertThat(slots.entrySet().size()).isEqualTo(1);
        });
    }

    @SimTest(seeds = 1)
    @Tag("M4")
    void aKeyOrValueThatCouldNotBeStoredIsSimplyAbsent() {
        Map<?, ?> slots = chest.on(cluster.client("alice")).slots;

        assertThat(slots.get("1")).isNull();
        assertThat(slots.get(null)).isNull();
        assertThat(slots.containsValue(1)).isFalse();
        assertThat(slots.containsValue(null)).isFalse();
        assertThat(slots.containsValue("x".repeat(70_000))).isFalse();
    }

    @SimTest(seeds = 1)
    @Tag("M4")
    void putReplacesButAddRefusesAPresentKey() {
        chest.onAuthority(it -> {
            assertThat(it.slots.put(1, "gem")).isEqualTo("ore");
            it.slots.add(2, "rope");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> it.slots.add(2, "rot"))
                    .withMessage("Chest.slots already has the key 2");
        });

        assertThat(chest.latest().slots).containsOnly(entry(1, "gem"), entry(2, "rope"));
    }

    @SimTest(seeds = 1)
    @Tag("M4")
    void theViewsAreReadOnlyEvenOnTheAuthority() {
        List<Consumer<Map<Integer, String>>> writesThroughViews = List.of(
                slots -> slots.keySet().remove(1),
                slots -> slots.keySet().clear(),
                slots -> slots.values().clear(),
                slots -> slots.entrySet().removeIf(slot -> true),
                slots -> slots.entrySet().iterator().next().setValue("gem"));

        chest.onAuthority(it -> writesThroughViews.forEach(write ->
                assertThatThrownBy(() -> write.accept(it.slots)).isInstanceOf(UnsupportedOperationException.class)));

        assertThat(chest.latest().slots).containsOnly(entry(1, "ore"));
    }

    @SimTest(seeds = 1)
    @Tag("M4")
    void aMapCanBeWrittenWhileItIsIterated() {
        chest.onAuthority(it -> {
            it.slots.put(2, "gem");
            it.slots.keySet().forEach(slot -> it.slots.put(slot + 10, it.slots.remove(slot)));
        });

        assertThat(chest.latest().slots).containsOnly(entry(11, "ore"), entry(12, "gem"));
    }
}
