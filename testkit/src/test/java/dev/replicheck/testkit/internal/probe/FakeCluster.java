package dev.replicheck.testkit.internal.probe;

import static java.time.Duration.ofMillis;

import dev.replicheck.runtime.internal.probe.Probe;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.internal.run.Run;

/** A watched cluster whose one worker has spawned and published a {@link FakeCopy chest}. */
final class FakeCluster {
    static final EntityVersion FIRST = new EntityVersion(1, 1, 1);

    final ClusterWatch watch;
    final Probe worker;
    final FakeCopy chest;

    FakeCluster(Simulation sim) {
        this(sim, (node, authority) -> Interest.Expectation.EITHER);
    }

    FakeCluster(Simulation sim, Interest interest) {
        watch = new ClusterWatch(Run.of(sim), ofMillis(10), interest);
        worker = watch.server("worker-1");
        worker.admitted(1);
        chest = new FakeCopy(worker, new EntityVersion(1, 1, 0));
        chest.probe.gained(1, 1);
        chest.publish();
    }

    /** A client that holds the chest as last published. */
    FakeCopy join(String player) {
        return new FakeCopy(watch.client(player, player, 21), chest.version);
    }
}
