package dev.replicheck.testkit.internal.cluster;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.internal.gateway.Gateway;
import dev.replicheck.runtime.internal.node.NodeEnvironment;
import dev.replicheck.testkit.cluster.Server;
import dev.replicheck.testkit.internal.network.NodeNetwork;
import dev.replicheck.testkit.internal.run.Run;

/** A gateway's host. */
final class GatewayHandle extends NodeHandle<Gateway> implements Server {
    GatewayHandle(Run run, NodeServices services, int number) {
        super(run, services, nameOf(number));
    }

    static String nameOf(int number) {
        return "gateway-" + number;
    }

    @Override
    Gateway create(Game game, NodeEnvironment environment) {
        return new Gateway(game, environment, NodeNetwork.addressOf(NodeHandles.COORDINATOR), NodeServices.SECRET);
    }
}
