package dev.replicheck.testkit.internal.planted;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each invariant catches faults in the real runtime, in specs that assert nothing and that the sound runtime passes. */
class PlantedFaultsTest {
    private static final ClassLoader PLANTING = new PlantingLoader();

    @ParameterizedTest
    @EnumSource
    void anInvariantCatches(PlantedFault fault) throws ReflectiveOperationException {
        Object verdict = PLANTING.loadClass(PlantedCall.class.getName())
                .getMethod("hunt", String.class)
                .invoke(null, fault.name());
        assertThat((String) verdict).startsWith(fault.invariant + " (");
    }

    @SimTest(seeds = 3)
    void theSoundRuntimeSettlesInAWorldThatNeverRests(Simulation sim) {
        Cluster cluster = ExpeditionsTest.start(sim);
        ExpeditionsTest.spawn(cluster).subList(0, 2).forEach(ranger -> ranger.onAuthority(it -> it.pace.set(2f)));
        sim.explore().faults(cluster.everyFault()).runFor(ofSeconds(5));
        sim.heal();

        cluster.settle();

        assertThat(cluster).hasConverged();
    }

    @SimTest(seeds = 1)
    void callsThatAreAlwaysUnderWayAreNoLeak(Simulation sim) {
        Cluster cluster = ExpeditionsTest.start(sim);
        Replicas<Ranger> ranger = cluster.spawn(Ranger.at("first", 10).owner("alice"));
        cluster.settle();

        ranger.runOn(cluster.client("alice"), it -> it.node().every(ofMillis(5), () -> it.spend.call()));
        sim.runFor(ofSeconds(1));

        assertThat(cluster.client("alice").census().get("open calls")).isGreaterThan(14);
    }
}
