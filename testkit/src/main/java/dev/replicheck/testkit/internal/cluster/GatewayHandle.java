package dev.replicheck.testkit.internal.cluster;

import dev.replicheck.runtime.internal.gateway.Gateway;
import dev.replicheck.runtime.internal.node.NodeEnvironment;
import dev.replicheck.testkit.cluster.Server;
import dev.replicheck.testkit.internal.network.NodeNetwork;

/** A gateway's host. */
final class GatewayHandle extends NodeHandle<Gateway> implements Server {
    GatewayHandle(Deployment deployment, int number) {
        super(deployment, nameOf(number));
    }

    static String nameOf(int number) {
        return "gateway-" + number;
    }

    boolean isReady() {
        Gateway gateway = process();
        return gateway != null && gateway.isReady();
    }

    @Override
    Gateway create(NodeEnvironment environment) {
        return new Gateway(
                deployment.game(), environment, NodeNetwork.addressOf(NodeHandles.COORDINATOR), Deployment.SECRET);
    }
}
