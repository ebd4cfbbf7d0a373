package dev.replicheck.specs.variable;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.SyncHistory;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Reading a variable as it was at an earlier tick, as lag compensation does. */
@Tag("V5")
class HistoryTest {
    /** Each of its variables holds the number of the tick that wrote it. */
    static final class Runner extends NetworkBehaviour {
        @SyncHistory
        final NetworkVariable<Long> recent = new NetworkVariable<>(0L);

        @SyncHistory(ticks = 1024)
        final NetworkVariable<Long> lengthy = new NetworkVariable<>(0L);

        final NetworkVariable<Boolean> running = new NetworkVariable<>(true);

        @Override
        protected void onNetworkTick(Duration delta) {
            if (running.get()) {
                recent.set(node().tick());
                lengthy.set(node().tick());
            }
        }
    }

    static final Cluster.Builder CLUSTER =
            Cluster.of(Game.of(Runner.class)).workers(2).players("alice");

    @SimTest(seeds = 1)
    void theLast32TicksAreKeptUnlessTheFieldAsksForMore(Simulation sim) {
        Cluster cluster = CLUSTER.start(sim);
        Runner runner = cluster.spawn("runner", Runner.class).on(cluster.worker(1));
        sim.runFor(ofSeconds(18));
        long now = runner.node().tick();

        assertThat(runner.recent.valueAt(now - 1)).contains(now - 1);
        assertThat(runner.recent.valueAt(now - 31)).contains(now - 31);
        assertThat(runner.recent.valueAt(now - 32)).isEmpty();
        assertThat(runner.recent.valueAt(now + 1)).isEmpty();
        assertThat(runner.lengthy.valueAt(now - 1023)).contains(now - 1023);
        assertThat(runner.lengthy.valueAt(now - 1024)).isEmpty();
        cluster.find("runner", Runner.class).despawn();
    }

    @SimTest(seeds = 3)
    void everyCopyAgreesOnATickAlsoAfterAHandover(Simulation sim) {
        Cluster cluster = CLUSTER.start(sim);
        Replicas<Runner> runner = cluster.spawn("runner", Runner.class);
        sim.runFor(ofMillis(500));
        long tick = cluster.worker(1).node().tick() - 5;

        cluster.handOver(runner, cluster.worker(2));
        sim.runFor(ofMillis(200));

        assertThat(runner.holders())
                .hasSize(3)
                .allSatisfy(
                        node -> assertThat(runner.on(node).recent.valueAt(tick)).contains(tick));
        runner.despawn();
    }

    @SimTest(seeds = 1)
    void aValueHoldsForTheTicksInWhichItWasNotWritten(Simulation sim) {
        Cluster cluster = CLUSTER.start(sim);
        Replicas<Runner> runner = cluster.spawn("runner", Runner.class);
        sim.runFor(ofMillis(100));
        runner.onAuthority(it -> it.running.set(false));
        sim.runFor(ofSeconds(2));

        Runner copy = runner.on(cluster.client("alice"));
        assertThat(copy.recent.valueAt(copy.node().tick() - 10)).contains(copy.recent.get());
        assertThatIllegalStateException()
                .isThrownBy(() -> copy.running.valueAt(0))
                .withMessageContaining("@SyncHistory");
    }

    static final class Hoarder extends NetworkBehaviour {
        @SyncHistory(ticks = 1025)
        final NetworkVariable<Long> everything = new NetworkVariable<>(0L);
    }

    @Test
    void moreThan1024TicksAreRefused() {
        assertThatThrownBy(() -> Game.of(Hoarder.class)).hasMessageContainingAll("Hoarder.everything", "1024");
    }
}
