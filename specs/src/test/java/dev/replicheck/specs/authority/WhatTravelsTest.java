package dev.replicheck.specs.authority;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.binding.DataSet;
import dev.replicheck.simnet.Link;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Worker;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** What goes along in a handover, beyond the published state. */
@Tag("A4")
class WhatTravelsTest {
    static final class Kite extends NetworkBehaviour {
        final DataSet<Float> height = new DataSet<>(0f).throttled(10);
        long lostAt;
        long gainedAt;

        @Override
        protected void onLostAuthority() {
            lostAt = node().tick();
        }

        @Override
        protected void onGainedAuthority() {
            gainedAt = node().tick();
        }
    }

    Cluster cluster;
    Worker from;
    Worker to;
    Replicas<Kite> kite;

    @BeforeEach
    void spawnAKite(Simulation sim) {
        cluster = Cluster.of(Game.of(Kite.class)).workers(2).players("alice").start(sim);
        from = cluster.worker(1);
        to = cluster.worker(2);
        kite = cluster.spawn("kite", Kite.class);
        cluster.settle();
    }

    @SimTest(seeds = 1)
    @Tag("B5")
    void aValueThatAThrottleHeldBack() {
        kite.onAuthority(it -> it.height.set(3f));
        cluster.handOver(kite, to);
        cluster.settle();

        assertThat(kite.on(to).height.get()).isEqualTo(3f);
    }

    @SimTest(seeds = 2)
    void theTickSoThatItDoesNotGoBackOnAWorkerWithASlowClock(Simulation sim) {
        sim.link(cluster.coordinator().host(), to.host()).hold();
        to.host().drift(-0.5);
        sim.runFor(ofMillis(500));
        sim.link(cluster.coordinator().host(), to.host()).release();

        cluster.handOver(kite, to);
        cluster.settle();

        assertThat(kite.on(to).gainedAt).isGreaterThan(kite.on(from).lostAt);
    }

    @SimTest(seeds = 2)
    @Tag("C2")
    void theSessionOfANewOwnerWhoLeavesOnTheWay(Simulation sim) {
        Link transfers = sim.link(from.host(), to.host());
        transfers.hold();
        kite.onAuthority(it -> it.binding().setOwner("alice"));
        cluster.handOver(kite, to);
        cluster.tick();

        cluster.client("alice").leave();
        sim.runFor(ofMillis(500));
        transfers.release();
        cluster.settle();

        assertThat(kite).isGone();
    }
}
