package dev.replicheck.testkit.internal.cluster;

import dev.replicheck.runtime.internal.coordinator.Coordinator;
import dev.replicheck.runtime.internal.node.NodeEnvironment;
import dev.replicheck.testkit.cluster.Server;

/** The coordinator's host. */
final class CoordinatorHandle extends NodeHandle<Coordinator> implements Server {
    CoordinatorHandle(Deployment deployment) {
        super(deployment, NodeHandles.COORDINATOR);
    }

    @Override
    Coordinator create(NodeEnvironment environment) {
        return new Coordinator(deployment.game(), environment, Deployment.SECRET);
    }
}
