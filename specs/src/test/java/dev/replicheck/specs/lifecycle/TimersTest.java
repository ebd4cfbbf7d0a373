package dev.replicheck.specs.lifecycle;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.Subscription;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.check.Invariant;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

class TimersTest {
    private int ownBeats;
    private int nodeBeats;

    final class Heart extends NetworkBehaviour {
        private Subscription onNode;

        @Override
        protected void onGainedAuthority() {
            timers().every(ofMillis(100), () -> ownBeats++);
            onNode = node().every(ofMillis(100), () -> nodeBeats++);
        }

        @Override
        protected void onLostAuthority() {
            onNode.cancel();
        }
    }

    private Cluster cluster;
    private Replicas<Heart> heart;

    @BeforeEach
    void spawnAHeart(Simulation sim) {
        Game game =
                Game.builder().component(Heart.class, services -> new Heart()).build();
        cluster = Cluster.of(game).workers(2).start(sim);
        heart = cluster.spawn("heart", Heart.class);
        cluster.settle();
    }

    @Tag("L1")
    @Tag("L2")
    @Tag("sockets")
    @SimTest(seeds = 1)
    void aDespawnEndsThem(Simulation sim) {
        heart.despawn();
        assertBeatsInASecond(sim, 0);
    }

    @Tag("L1")
    @Tag("L2")
    @SimTest(seeds = 1)
    void soDoesRelinquishing(Simulation sim) {
        heart.onAuthority(it -> it.binding().relinquish());
        assertBeatsInASecond(sim, 0);
    }

    @Tag("L2")
    @SimTest(seeds = 2)
    void afterAHandoverOnlyTheNewAuthoritysRun(Simulation sim) {
        cluster.handOver(heart, cluster.worker(2));
        cluster.settle();
        assertBeatsInASecond(sim, 10);
    }

    @Tag("L2")
    @SimTest(seeds = 1)
    void aProxyCannotStartOne(Simulation sim) {
        sim.ignore(Invariant.NO_IGNORED_WRITES);
        heart.runOn(cluster.worker(2), it -> it.timers().every(ofMillis(1), () -> ownBeats++));

        assertBeatsInASecond(sim, 10);
        assertThat(sim.warnings()).singleElement().asString().contains("the timers of 'heart' on worker-2");
    }

    private void assertBeatsInASecond(Simulation sim, int expected) {
        ownBeats = 0;
        nodeBeats = 0;
        sim.runFor(ofSeconds(1));
        assertThat(List.of(ownBeats, nodeBeats)).containsOnly(expected);
    }
}
