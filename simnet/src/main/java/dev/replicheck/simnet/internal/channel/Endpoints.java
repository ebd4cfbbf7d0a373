package dev.replicheck.simnet.internal.channel;

import dev.replicheck.simnet.Host;
import dev.replicheck.simnet.internal.SimHost;
import dev.replicheck.simnet.internal.World;
import dev.replicheck.simnet.internal.link.StreamSocket;
import io.netty.channel.embedded.EmbeddedChannel;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which kind of channel a world's hosts hand out, and the embedded channels that need pumping. */
public final class Endpoints {
    private final World world;
    private final List<EmbeddedPump> pumps = new ArrayList<>();
    private boolean embedded;

    public Endpoints(World world) {
        this.world = world;
    }

    /** Makes {@code listen}, {@code connect} and {@code bindDatagrams} use {@link EmbeddedChannel}s from now on. */
    public void useEmbeddedChannels() {
        NettyVersion.require42("replicheck.channels=embedded");
        embedded = true;
    }

    /** Joins a user's two channels by a stream that is open at once. */
    public void join(Host hostA, EmbeddedChannel a, Host hostB, EmbeddedChannel b) {
        // Refuses hosts of another simulation.
        world.network().link(hostA, hostB);
        SimHost client = (SimHost) hostA;
        SimHost server = (SimHost) hostB;
        if (a == b || !a.isActive() || !b.isActive()) {
            throw new IllegalArgumentException("A link joins two different channels, both registered and open");
        }
        Boot clientBoot = client.channels().runningBoot();
        Boot serverBoot = server.channels().runningBoot();
        StreamSocket socket = client.stack().pairWith(server.stack());
        JoinedChannel.attach(clientBoot, a, socket);
        JoinedChannel.attach(serverBoot, b, socket.peer());
    }

    /** Runs the pending tasks of one host's embedded channels, or with null of all. */
    public void pumpChannelsOf(@Nullable SimHost host) {
        for (int i = 0; i < pumps.size(); i++) {
            EmbeddedPump pump = pumps.get(i);
            if ((host == null || pump.boot.host == host) && !pump.pump()) {
                pumps.remove(i--);
            }
        }
    }

    boolean areEmbedded() {
        return embedded;
    }

    void pump(EmbeddedPump pump) {
        pumps.add(pump);
    }
}
