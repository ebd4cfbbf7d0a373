package dev.replicheck.specs.authority;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.slice.Slice;
import dev.replicheck.runtime.slice.SliceLibrary;
import dev.replicheck.simnet.Link;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Wiretap;
import dev.replicheck.testkit.cluster.Worker;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;

/** What the coordinator remembers of entities, and what it forgets. */
class DirectoryTest {
    static final class Statue extends NetworkBehaviour {
        @Persist(optional = true)
        final NetworkVariable<Integer> cracks = new NetworkVariable<>(0);
    }

    static final Game GAME = Game.of(Statue.class);
    static final Cluster.Builder CLUSTER = Cluster.of(GAME).workers(3);
    static final Slice SQUARE = SliceLibrary.ofTexts(GAME.componentTypes(), Map.of("square.json", """
            {"entities": {"statue": {"Statue": {}}}}"""))
            .load("square");

    @SimTest(seeds = 1)
    @Tag("A8")
    void aDespawnedEntityIsForgottenAlsoByTheNextCoordinator(Simulation sim) {
        Cluster cluster = CLUSTER.start(sim);
        cluster.spawn("kept", Statue.class);
        Replicas<Statue> statue = cluster.spawn("statue", Statue.class);
        cluster.settle();

        statue.despawn();
        cluster.settle();
        cluster.coordinator().restart();
        cluster.settle();

        assertThat(cluster.coordinator().census()).containsEntry("directory rows", 1);
    }

    @SimTest(seeds = 1)
    void aServerThatDialsWhileTheDirectoryIsReadWaitsAndIsToldWhyIfThatTakesLong(Simulation sim) {
        Cluster cluster = CLUSTER.start(sim);
        Wiretap tap = cluster.tap();

        cluster.store().slow(ofMillis(500));
        cluster.coordinator().restart();
        cluster.workers().forEach(Worker::restart);
        sim.runFor(ofMillis(900));
        assertThat(tap.messages()).contains("ServerHello").doesNotContain("Refusal");

        cluster.store().stall();
        cluster.coordinator().restart();
        sim.runFor(ofSeconds(8));
        assertThat(cluster.worker(1).pendingWork().orElseThrow()).contains("is reading its directory");
    }

    @SimTest(seeds = 2)
    @Tag("A7")
    void anEntityThatWasNeverSavedIsForgottenWhenItsWorkerIsLost(Simulation sim) {
        Cluster cluster = CLUSTER.start(sim);
        cluster.store().hold(cluster.worker(1));
        Replicas<Statue> statue = cluster.spawn(saved("statue"));
        sim.runFor(ofSeconds(1));

        cluster.worker(1).crash();
        sim.runFor(ofSeconds(20));

        assertThat(statue).isGone();
        assertThat(cluster.coordinator().census()).containsEntry("directory rows", 0);
    }

    @SimTest(seeds = 2)
    @Tag("A7")
    void aLostWorkersEntitiesAreSharedAmongTheRestAndCanBeHandedOn(Simulation sim) {
        Cluster cluster = CLUSTER.start(sim);
        List<Replicas<Statue>> statues = Stream.of("a", "b", "c", "d")
                .map(name -> cluster.spawn(saved(name)))
                .toList();
        cluster.settle();

        cluster.worker(1).crash();
        cluster.settle();
        assertThat(statues)
                .filteredOn(it -> it.authority() == cluster.worker(2))
                .hasSize(2);

        statues.forEach(statue -> cluster.handOver(statue, cluster.worker(3)));
        cluster.settle();
        assertThat(statues).allMatch(it -> it.authority() == cluster.worker(3));
    }

    @SimTest(seeds = 2)
    @Tag("A7")
    void aGrantToRestoreThatIsLostIsRepeated(Simulation sim) {
        Cluster cluster = CLUSTER.workers(2).start(sim);
        Replicas<Statue> statue = cluster.spawn(saved("statue"));
        Link grants = sim.link(cluster.coordinator().host(), cluster.worker(2).host());
        cluster.settle();

        grants.hold();
        cluster.worker(1).stop();
        sim.runFor(ofSeconds(1));
        grants.reset();
        grants.release();
        sim.runFor(ofSeconds(1));

        assertThat(statue).hasAuthority(cluster.worker(2));
    }

    @SimTest(seeds = 2)
    @Tag("A7")
    void aGrantThatIsRepeatedAfterTheRestoreUndoesNoWrite(Simulation sim) {
        Cluster cluster = CLUSTER.workers(2).start(sim);
        Replicas<Statue> statue = cluster.spawn(saved("statue"));
        Link confirmations =
                sim.link(cluster.worker(2).host(), cluster.coordinator().host());
        cluster.settle();

        confirmations.hold();
        cluster.worker(1).stop();
        sim.runFor(ofSeconds(1));
        Statue restored = statue.on(cluster.worker(2));
        statue.onAuthority(it -> it.cracks.set(1));
        confirmations.reset();
        confirmations.release();
        cluster.settle();

        assertThat(statue.on(cluster.worker(2))).isSameAs(restored);
        assertThat(restored.cracks.get()).isOne();
        assertThat(restored.entity().isActive()).isTrue();
    }

    @SimTest(seeds = 2)
    @Tag("B9")
    void aLevelsEntityThatWasDespawnedStaysAwayWhenItsWorkerIsLost(Simulation sim) {
        Cluster cluster = CLUSTER.load(SQUARE).start(sim);
        Replicas<Statue> statue = cluster.find("statue", Statue.class);
        Worker holder = statue.authority();

        statue.despawn();
        cluster.settle();
        holder.restart();
        cluster.settle();

        assertThat(statue).isGone();
    }

    @SimTest(seeds = 2)
    @Tag("B2")
    void aLevelsEntityThatIsActivatedAgainCanBeHandedOver(Simulation sim) {
        Cluster cluster = CLUSTER.load(SQUARE).start(sim);
        Replicas<Statue> statue = cluster.find("statue", Statue.class);
        Worker holder = statue.authority();
        Worker other = cluster.worker(holder == cluster.worker(1) ? 2 : 1);
        Entity entity = statue.on(holder).entity();

        statue.despawn();
        cluster.settle();
        holder.run(() -> entity.activate(holder.node().context()));
        cluster.handOver(statue, other);
        cluster.settle();

        assertThat(statue).hasAuthority(other);
    }

    private static Spawn<Statue> saved(String name) {
        return Spawn.of(name, Statue.class).persistent();
    }
}
