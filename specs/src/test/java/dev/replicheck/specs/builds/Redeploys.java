package dev.replicheck.specs.builds;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.check.Invariant;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.util.function.Consumer;

/** A cluster that holds one saved entity, called "ann", while builds follow each other. */
final class Redeploys {
    private final Simulation sim;
    private final Cluster cluster;
    private final Replicas<?> ann;
    // A cluster that cannot restore an entity never settles.
    private boolean refused;

    <T extends NetworkBehaviour> Redeploys(Simulation sim, Class<T> first, Consumer<T> fill) {
        this.sim = sim;
        cluster = Cluster.of(Game.of(first)).start(sim);
        ann = cluster.spawn(Spawn.of("ann", first).persistent().init(fill));
        cluster.settle();
    }

    <T extends NetworkBehaviour> T deploy(Class<T> type) {
        return deploy(Game.of(type), type);
    }

    <T extends NetworkBehaviour> T deploy(Game build, Class<T> type) {
        if (!refused) {
            cluster.settle();
        }
        refused = false;
        cluster.redeploy(build);
        cluster.settle();
        return cluster.find("ann", type).on(cluster.worker(1));
    }

    /** Returns the error of a build that cannot restore her, having checked that her record is as it was. */
    String refusalBy(Class<? extends NetworkBehaviour> type) {
        cluster.settle();
        byte[] record = cluster.store().recordOf(ann).orElseThrow();
        sim.ignore(Invariant.NO_ESCAPED_EXCEPTIONS);
        cluster.redeploy(Game.of(type));
        refused = true;
        sim.runFor(ofSeconds(3));
        assertThat(cluster.store().recordOf(ann).orElseThrow()).isEqualTo(record);
        assertThat(cluster.worker(1).node().all(type)).isEmpty();
        return String.join("\n", sim.warnings());
    }
}
