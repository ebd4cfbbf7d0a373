package dev.replicheck.specs.map;

import static dev.replicheck.testkit.cluster.Recording.added;
import static dev.replicheck.testkit.cluster.Recording.removed;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.MapChange;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.Subscription;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.check.Invariant;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.GameNode;
import dev.replicheck.testkit.cluster.Recording;
import dev.replicheck.testkit.cluster.Replicas;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** What listeners may do, and when they run. */
@Tag("M11")
class ListenersTest {
    final List<String> log = new ArrayList<>();

    Cluster cluster;
    Replicas<Chest> chest;

    @BeforeEach
    void spawnAnEmptyChest(Simulation sim) {
        cluster = Chest.CLUSTER.start(sim);
        chest = Chest.holding(cluster);
    }

    @SimTest(seeds = 1)
    void listenersRunBeforeTheWriteReturns() {
        List<Consumer<NetworkMap<Integer, String>>> writes = List.of(
                slots -> slots.put(1, "ore"),
                slots -> slots.trySet(2, "gem"),
                slots -> slots.putAll(Map.of(1, "ingot")),
                slots -> slots.remove(2),
                slots -> slots.clear());

        chest.onAuthority(it -> {
            it.slots.onChanged(change -> log.add(change.kind().name()));
            writes.forEach(write -> {
                write.accept(it.slots);
                log.add("returned");
            });
        });

        assertThat(String.join(" ", log))
                .isEqualTo("ADDED returned ADDED returned UPDATED returned REMOVED returned REMOVED returned");
    }

    @SimTest(seeds = 1)
    void aListenersOwnWritesAreReportedInOrderAfterItReturns() {
        chest.onAuthority(it -> {
            it.slots.onChanged(change -> {
                if (change.key() == 1) {
                    it.slots.put(2, "slag");
                    it.slots.put(3, "ash");
                }
                log.add("smelter " + change.key());
            });
            it.slots.onChanged(change -> log.add("audit " + change.key()));

            it.slots.put(1, "ore");
        });
        cluster.settle();

        assertThat(log).containsExactly("smelter 1", "audit 1", "smelter 2", "audit 2", "smelter 3", "audit 3");
        assertThat(chest.on(cluster.client("alice")).slots).containsOnlyKeys(1, 2, 3);
    }

    @SimTest(seeds = 1)
    void anEventGoesToThoseSubscribedAtTheWrite() {
        chest.onAuthority(it -> {
            it.slots.onChanged(change -> {
                if (change.key() == 1) {
                    it.slots.put(2, "before it subscribed");
                    it.slots.onChanged(later -> log.add(later.newValue()));
                    it.slots.put(3, "after it subscribed");
                }
            });

            it.slots.put(1, "ore");
        });

        assertThat(log).containsExactly("after it subscribed");
    }

    @SimTest(seeds = 1)
    void aListenerCanCancelItselfAndOthersInMidEvent() {
        List<Subscription> subscriptions = new ArrayList<>();

        chest.onAuthority(it -> {
            subscriptions.add(it.slots.onChanged(change -> {
                log.add("first " + change.key());
                subscriptions.forEach(Subscription::cancel);
            }));
            subscriptions.add(it.slots.onChanged(change -> log.add("second " + change.key())));
            it.slots.onChanged(change -> log.add("third " + change.key()));

            it.slots.put(1, "ore");
            it.slots.put(2, "gem");
        });

        assertThat(log).containsExactly("first 1", "third 1", "third 2");
    }

    @SimTest(seeds = 1)
    void aListenerCanDespawnItsEntityAndProxiesStillHearEveryChange() {
        chest.onAuthority(it -> it.slots.putAll(Map.of(1, "ore", 2, "gem")));
        cluster.settle();
        Recording<MapChange<Integer, String>> changes = chest.changesOf(it -> it.slots);

        chest.onAuthority(it -> {
            it.slots.onChanged(change -> it.worker().despawn(it.entity()));
            it.slots.clear();
        });
        cluster.settle();

        assertThat(chest).isGone();
        assertThat(changes).on(cluster.client("alice")).containsExactlyInAnyOrder(removed(1, "ore"), removed(2, "gem"));
    }

    @SimTest(seeds = 1)
    void aListenerThatThrowsHarmsNeitherTheMapNorTheOthers(Simulation sim) {
        sim.ignore(Invariant.NO_ESCAPED_EXCEPTIONS);
        for (GameNode node : chest.holders()) {
            chest.on(node).slots.onChanged(change -> {
                throw new IllegalStateException("a bug in the game");
            });
        }
        Recording<MapChange<Integer, String>> changes = chest.changesOf(it -> it.slots);

        chest.onAuthority(it -> it.slots.putAll(Map.of(1, "ore", 2, "gem")));
        cluster.settle();

        assertThat(changes).hasOnEveryCopy(added(1, "ore"), added(2, "gem"));
        assertThat(chest).hasConverged();
        assertThat(sim.warnings()).hasSize(6).allMatch(error -> error.contains("a listener on Chest.slots"));
    }
}
