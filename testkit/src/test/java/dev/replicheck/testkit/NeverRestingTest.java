package dev.replicheck.testkit;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.simnet.Links;
import dev.replicheck.testkit.cluster.Cluster;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** Each way to wait for convergence, in a world where no two copies are ever equal. */
class NeverRestingTest extends Searches {
    private static final String ONCE = "seed=1 shrink=0";

    static final class Clock extends NetworkBehaviour {
        @Persist
        final NetworkVariable<Integer> ticks = new NetworkVariable<>(0);

        @Override
        protected void onNetworkTick(Duration delta) {
            ticks.set(ticks.get() + 1);
        }
    }

    private static Cluster ticking(Simulation sim) {
        Cluster cluster = Cluster.of(Game.of(Clock.class))
                .players("bob")
                .links(Links.mobile())
                .start(sim);
        cluster.spawn(Spawn.of("clock", Clock.class).persistent());
        sim.runFor(ofSeconds(1));
        return cluster;
    }

    @SimTest(seeds = 3)
    void anAwaitSeesItConverge(Simulation sim) {
        Cluster cluster = ticking(sim);

        sim.await().untilAsserted(() -> assertThat(cluster).hasConverged());
    }

    @SimTest(seeds = 3)
    void anEventualCheckSeesItConvergeLongAfterSettling(Simulation sim) {
        Cluster cluster = ticking(sim);

        sim.eventually("it converges", () -> {
            assertThat(sim.now()).isGreaterThan(ofSeconds(15));
            assertThat(cluster).hasConverged();
        });
    }

    @SimTest(seeds = 3)
    void itSettlesWithinAShortBound(Simulation sim) {
        Cluster cluster = ticking(sim);

        sim.settle(ofSeconds(4));

        assertThat(cluster).hasConverged();
    }

    @Test
    void anAwaitFailsForACopyThatDoesNotFollow() {
        assertThat(finding(ONCE, sim -> {
                            Cluster cluster = ticking(sim);
                            cluster.client("bob").pause();
                            sim.await().untilAsserted(() -> assertThat(cluster).hasConverged());
                        })
                        .error())
                .hasMessageContainingAll("clock has not converged", "on bob");
    }

    @Test
    void aCopyThatDropsOutWhileSettlingWaitsForSomethingElseIsNamed() {
        assertThat(finding(ONCE, sim -> {
                            Cluster cluster = ticking(sim);
                            sim.settlesWhen("it is late", () -> sim.now().toSeconds() > 20);
                            sim.host("timer").schedule(ofSeconds(12), cluster.client("bob")::pause);
                            sim.settle(ofSeconds(25));
                        })
                        .error())
                .hasMessageContaining("no longer followed by bob");
    }

    @Test
    void aConditionThatNeverHoldsIsNotBlamedOnTheMovement() {
        assertThat(finding(ONCE, sim -> {
                            ticking(sim);
                            sim.settlesWhen("pigs fly", () -> false);
                            sim.settle(ofSeconds(25));
                        })
                        .identity())
                .isEqualTo("pigs fly");
    }
}
