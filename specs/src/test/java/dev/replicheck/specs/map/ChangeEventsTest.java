package dev.replicheck.specs.map;

import static dev.replicheck.testkit.cluster.Recording.added;
import static dev.replicheck.testkit.cluster.Recording.removed;
import static dev.replicheck.testkit.cluster.Recording.updated;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.MapChange;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.Subscription;
import dev.replicheck.simnet.Links;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Recording;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Wiretap;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** What {@code onChanged} reports, and what a tick sends. */
class ChangeEventsTest {
    Cluster cluster;
    Client alice;
    Replicas<Chest> chest;
    Recording<MapChange<Integer, String>> changes;
    Wiretap wire;

    @BeforeEach
    void watchAChestOfOreAndRope(Simulation sim) {
        cluster = Chest.CLUSTER.links(Links.mobile()).start(sim);
        alice = cluster.client("alice");
        chest = Chest.holding(cluster, "ore", "rope");
        changes = chest.changesOf(it -> it.slots);
        wire = cluster.tap().about(chest);
    }

    @SimTest(seeds = 5)
    @Tag("M5")
    void everyCopyReportsKindKeyAndBothValues() {
        chest.onAuthority(it -> it.slots.put(3, "gem"));
        cluster.tick();
        chest.onAuthority(it -> it.slots.put(3, "ring"));
        cluster.tick();
        chest.onAuthority(it -> it.slots.remove(3));
        cluster.settle();

        assertThat(changes.nodes()).hasSize(3);
        assertThat(changes).hasOnEveryCopy(added(3, "gem"), updated(3, "gem", "ring"), removed(3, "ring"));
    }

    @SimTest(seeds = 1)
    @Tag("M5")
    void aCancelledListenerHearsNoMore() {
        List<Integer> heard = new ArrayList<>();
        Subscription subscription = chest.on(alice).slots.onChanged(change -> heard.add(change.key()));
        chest.onAuthority(it -> it.slots.put(3, "gem"));
        cluster.settle();

        subscription.cancel();
        chest.onAuthority(it -> it.slots.put(4, "ring"));
        cluster.settle();

        assertThat(heard).containsExactly(3);
        assertThat(changes).hasOnEveryCopy(added(3, "gem"), added(4, "ring"));
    }

    @SimTest(seeds = 1)
    @Tag("M6")
    void writingAnEqualValueRaisesSendsAndSavesNothing(Simulation sim) {
        Replicas<Chest> vault =
                cluster.spawn(Spawn.of("vault", Chest.class).persistent().init(it -> it.slots.put(1, "ore")));
        cluster.settle();
        int saves = cluster.store().saves(vault);
        Recording<MapChange<Integer, String>> vaultChanges = vault.changesOf(it -> it.slots);
        Wiretap vaultWire = cluster.tap().about(vault);

        vault.onAuthority(it -> it.slots.put(1, "ore"));
        sim.runFor(ofSeconds(6));

        assertThat(vaultChanges).isEmpty();
        assertThat(vaultWire).sawNothing();
        assertThat(cluster.store().saves(vault)).isEqualTo(saves);
    }

    @SimTest(seeds = 1)
    @Tag("M7")
    void clearRemovesEachKeyWithAnEvent() {
        chest.onAuthority(it -> it.slots.clear());
        cluster.settle();

        assertThat(changes.nodes()).hasSize(3).allSatisfy(node -> {
            assertThat(changes).on(node).containsExactlyInAnyOrder(removed(1, "ore"), removed(2, "rope"));
            assertThat(chest.on(node).slots).isEmpty();
        });
    }

    @SimTest(seeds = 1)
    @Tag("M5")
    @Tag("M8")
    void theAuthorityReportsEachWriteButATickSendsOnlyFinalValues() {
        chest.onAuthority(it -> {
            it.slots.put(1, "ingot");
            it.slots.put(1, "sword");
        });
        cluster.settle();

        assertThat(changes)
                .on(cluster.worker(1))
                .containsExactly(updated(1, "ore", "ingot"), updated(1, "ingot", "sword"));
        assertThat(changes).on(alice).containsExactly(updated(1, "ore", "sword"));
        assertThat(wire).sawText("sword").neverSawText("ingot").neverSawText("rope");
    }

    @SimTest(seeds = 1)
    @Tag("M8")
    void aKeyIsSentOnceHoweverOftenItWasWritten() {
        chest.onAuthority(it -> it.slots.put(1, "item 00"));
        cluster.settle();
        long oneWrite = wire.to(alice).bytes();
        wire.clear();

        chest.onAuthority(it -> IntStream.range(10, 99).forEach(n -> it.slots.put(1, "item " + n)));
        cluster.settle();

        // The tick and the sequence are varints, so the envelope can grow a little.
        assertThat(wire.to(alice)).sawAtMost(oneWrite + 2);
    }

    @SimTest(seeds = 1)
    @Tag("M8")
    void writesThatCancelOutWithinATickReachNoProxy() {
        chest.onAuthority(it -> {
            it.slots.put(3, "gem");
            it.slots.remove(3);
            it.slots.put(1, "ingot");
            it.slots.put(1, "ore");
        });
        cluster.settle();

        assertThat(changes).on(cluster.worker(1)).hasSize(4);
        assertThat(changes).on(cluster.worker(2)).isEmpty();
        assertThat(changes).on(alice).isEmpty();
        assertThat(wire).sawNothing();
    }

    @SimTest(seeds = 1)
    @Tag("M8")
    void aKeyThatWasSentIsNotSentAgainWithTheNextChange() {
        chest.onAuthority(it -> it.slots.put(3, "emerald"));
        cluster.settle();
        wire.clear();

        chest.onAuthority(it -> it.slots.put(4, "sapphire"));
        cluster.settle();

        assertThat(wire).sawText("sapphire").neverSawText("emerald");
    }
}
