package dev.replicheck.testkit.internal.network;

import dev.replicheck.runtime.internal.node.Sockets;
import dev.replicheck.runtime.internal.wire.Address;
import dev.replicheck.simnet.internal.SimHost;
import dev.replicheck.simnet.internal.channel.NettyVersion;
import dev.replicheck.testkit.internal.run.Run;
import dev.replicheck.testkit.internal.run.Settings;

/**
 * The network half of one process's environment: simulated, or real sockets. Callbacks run as the process's host. It is
 * not closed when the host crashes.
 */
public interface NodeNetwork extends Sockets {
    /** The port of every server. */
    int PORT = 7000;

    /** The network for a new process on this host. */
    static NodeNetwork of(Run run, SimHost host) {
        if (run.settings().onLoopback()) {
            return Loopback.of(run).socketsOf(host);
        }
        return isEmbedded(run) ? new EmbeddedNetwork(host) : new SimulatedNetwork(host);
    }

    /** Prepares a run for a cluster, before its first host exists. */
    static void prepare(Run run) {
        if (run.settings().onLoopback()) {
            NettyVersion.require42("replicheck.network=loopback");
            // Made before the cluster, so that it is shut down after it.
            Loopback.of(run);
        }
        run.world().trace().hashPayloads();
        if (isEmbedded(run)) {
            run.world().useEmbeddedChannels();
        }
    }

    /** Where other nodes reach the server on a host. */
    static Address addressOf(String host) {
        return new Address(host, PORT);
    }

    private static boolean isEmbedded(Run run) {
        return run.settings().find(Settings.CHANNELS).orElse(Settings.Channels.SOCKET) == Settings.Channels.EMBEDDED;
    }
}
