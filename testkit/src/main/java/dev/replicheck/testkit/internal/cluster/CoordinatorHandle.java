package dev.replicheck.testkit.internal.cluster;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.internal.coordinator.Coordinator;
import dev.replicheck.runtime.internal.node.NodeEnvironment;
import dev.replicheck.testkit.cluster.Server;
import dev.replicheck.testkit.internal.run.Run;

/** The coordinator's host. */
final class CoordinatorHandle extends NodeHandle<Coordinator> implements Server {
    CoordinatorHandle(Run run, NodeServices services) {
        super(run, services, NodeHandles.COORDINATOR);
    }

    @Override
    Coordinator create(Game game, NodeEnvironment environment) {
        return new Coordinator(game, environment, NodeServices.SECRET);
    }
}
