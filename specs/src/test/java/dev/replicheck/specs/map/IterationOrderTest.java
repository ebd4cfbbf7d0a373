package dev.replicheck.specs.map;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;

/** Maps are unordered, and the simulation makes sure that code which relies on an order finds out. */
@Tag("M16")
class IterationOrderTest {
    @SimTest(seeds = 5)
    void copiesIterateInDifferentOrders(Simulation sim) {
        Cluster cluster = Chest.CLUSTER.start(sim);
        Replicas<Chest> chest = Chest.holding(cluster, "abcdefghijklmnopqrst".split(""));

        List<List<Integer>> orders = chest.holders().stream()
                .map(node -> List.copyOf(chest.on(node).slots.keySet()))
                .toList();

        assertThat(orders).hasSize(3).doesNotHaveDuplicates();
        assertThat(chest).hasConverged();
    }

    @SimTest(seeds = 1)
    void theViewsOfOneCopyAgreeOnTheOrder(Simulation sim) {
        Cluster cluster = Chest.CLUSTER.start(sim);
        Map<Integer, String> slots =
                Chest.holding(cluster, "abcdefgh".split("")).on(cluster.client("alice")).slots;

        assertThat(slots.keySet().stream().map(slots::get)).containsExactlyElementsOf(slots.values());
    }
}
