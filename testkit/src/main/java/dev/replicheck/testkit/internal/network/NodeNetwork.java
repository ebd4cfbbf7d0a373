package dev.replicheck.testkit.internal.network;

import dev.replicheck.runtime.internal.wire.Address;
import dev.replicheck.simnet.internal.SimHost;
import dev.replicheck.simnet.internal.channel.NettyVersion;
import dev.replicheck.testkit.internal.run.Run;
import dev.replicheck.testkit.internal.run.Settings;
import io.netty.channel.ChannelHandler;
import java.net.InetSocketAddress;

/** The network half of one process's environment: simulated, or real sockets. Callbacks run as the process's host. */
public interface NodeNetwork {
    /** The port of every server. */
    int PORT = 7000;

    /** The network for a new process on this host. */
    static NodeNetwork of(Run run, SimHost host) {
        return run.settings().onLoopback() ? Loopback.of(run).socketsOf(host) : new SimulatedNetwork(host);
    }

    /** Prepares a run for a cluster, before its first host exists. */
    static void prepare(Run run) {
        if (run.settings().onLoopback()) {
            NettyVersion.require42("replicheck.network=loopback");
            // Made before the cluster, so that it is shut down after it.
            Loopback.of(run);
        }
        run.world().trace().hashPayloads();
        if (run.settings().find(Settings.CHANNELS).orElse(Settings.Channels.SOCKET) == Settings.Channels.EMBEDDED) {
            run.world().useEmbeddedChannels();
        }
    }

    /** Where other nodes reach the server on a host. */
    static Address addressOf(String host) {
        return new Address(host, PORT);
    }

    void listen(ChannelHandler initializer);

    void connect(Address to, ChannelHandler initializer, Runnable onFailure);

    void openDatagrams(ChannelHandler handler);

    InetSocketAddress resolve(Address address);

    /** Stops listening and closes the datagram channel. It is not called when the host crashes. */
    void close();
}
