package dev.replicheck.testkit.internal.planted;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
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

    @SimTest(seeds = 10)
    void theSoundRuntimePassesUnderEveryFault(Simulation sim) {
        Expeditions.explore(sim, Cluster::everyFault);
    }

    @SimTest(seeds = 5)
    void theSoundRuntimePassesHandoversAndReconnects(Simulation sim) {
        Expeditions.explore(sim, cluster -> cluster.handovers().and(cluster.reconnects()));
    }

    @SimTest(seeds = 2)
    void theSoundRuntimePassesAStopAndADrain(Simulation sim) {
        Expeditions.stopAndDrain(sim);
    }

    @SimTest(seeds = 2)
    void theSoundRuntimePassesALostLease(Simulation sim) {
        Expeditions.cutOff(sim);
    }

    @SimTest(seeds = 3)
    void theSoundRuntimeSettlesInAWorldThatNeverRests(Simulation sim) {
        Cluster cluster = Expeditions.neverRest(sim);
        sim.explore().faults(cluster.everyFault()).runFor(ofSeconds(5));
        sim.heal();

        cluster.settle();

        assertThat(cluster).hasConverged();
    }
}
