package dev.replicheck.specs.world;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.replicheck.runtime.Game;
import dev.replicheck.simnet.Link;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Worker;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

@Tag("A7")
class LeaseTest {
    private Cluster cluster;
    private Worker holder;
    private Replicas<Crate> saved;
    private Replicas<Crate> unsaved;

    @BeforeEach
    void spawnTwoCratesOnTheFirstWorker(Simulation sim) {
        cluster = Cluster.of(Game.of(Crate.class)).workers(2).players("alice").start(sim);
        holder = cluster.worker(1);
        saved = cluster.spawn(Crate.named("saved").persistent().init(it -> it.goods.put("ore", 3)));
        unsaved = cluster.spawn(Crate.named("unsaved"));
        cluster.settle();
    }

    @SimTest(seeds = 3)
    void aLeaseLastsFiveSecondsFromWhenItsRenewalWasSent(Simulation sim) {
        Link requests = sim.link(holder.host(), cluster.coordinator().host());
        Link replies = sim.link(cluster.coordinator().host(), holder.host());

        // Renewals are a second apart, so the last is sent between 0 s and 1 s. Its reply arrives at 3 s.
        replies.hold();
        sim.runFor(ofSeconds(1));
        requests.hold();
        sim.runFor(ofSeconds(2));
        replies.release();

        sim.runFor(ofMillis(1990));
        assertThat(unsaved).hasAuthority(holder);
        sim.runFor(ofMillis(1020));
        assertThat(unsaved).hasNoAuthority();
    }

    @SimTest(seeds = 3)
    void aWorkerThatIsCutOffFreezesAndResumesWithNothingLost(Simulation sim) {
        sim.isolate(holder.host());
        unsaved.onAuthority(it -> it.goods.put("gold", 1));
        sim.runFor(ofSeconds(7));
        unsaved.runOn(holder, it -> assertThat(it.goods.trySet("gold", 2)).isFalse());

        sim.heal();
        cluster.settle();

        assertThat(unsaved).hasAuthority(holder).hasEpoch(1);
        assertThat(unsaved.on(cluster.client("alice")).goods).containsOnly(entry("gold", 1));
    }

    @SimTest(seeds = 3)
    void aWorkerThatWakesFromALongPauseCannotWriteUntilItHasRenewed(Simulation sim) {
        List<Boolean> wrote = new ArrayList<>();
        Crate copy = unsaved.on(holder);
        holder.pause();
        holder.run(() -> wrote.add(copy.goods.trySet("gold", 1)));
        sim.runFor(ofSeconds(7));

        holder.resume();
        cluster.settle();

        assertThat(wrote).containsExactly(false);
        assertThat(unsaved).hasAuthority(holder).hasEpoch(1);
    }

    @SimTest(seeds = 1)
    void codeForTheAuthorityMovesOnIfAWorkerStopsAsItWakes() {
        holder.pause();
        holder.stop();
        holder.resume();

        saved.onAuthority(it -> it.goods.put("gold", 1));
        cluster.settle();

        assertThat(saved.on(cluster.worker(2)).goods).containsEntry("gold", 1);
    }

    @SimTest(seeds = 3)
    void onceTheLeaseIsRevokedSavedEntitiesAreRestoredAndTheRestDespawn(Simulation sim) {
        sim.isolate(holder.host());
        sim.runFor(ofSeconds(16));

        assertThat(saved).hasAuthority(cluster.worker(2));
        assertThat(saved.on(cluster.client("alice")).goods).containsOnly(entry("ore", 3));
        assertThat(unsaved).isNotOn(cluster.worker(2), cluster.client("alice"));

        sim.heal();
        cluster.settle();
        assertThat(unsaved).isGone();
        assertThat(saved).hasAuthority(cluster.worker(2)).isOn(holder).hasConverged();
    }

    @SimTest(seeds = 3)
    void aWorkerWithASlowClockStopsBeforeACoordinatorWithAFastOneReplacesIt(Simulation sim) {
        holder.host().drift(-0.05);
        cluster.coordinator().host().drift(0.05);

        sim.isolate(holder.host());
        sim.runUntil(
                "the crate is restored",
                () -> saved.isOn(cluster.worker(2))
                        && saved.on(cluster.worker(2)).hasAuthority());

        assertThat(saved.on(holder).hasAuthority()).isFalse();
    }
}
