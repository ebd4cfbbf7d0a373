package dev.replicheck.testkit.internal.watch;

import static dev.replicheck.testkit.check.Invariant.CONVERGENCE;

import dev.replicheck.testkit.internal.network.HostStream;
import dev.replicheck.testkit.internal.plan.Times;

/**
 * I2 for a client that lags: a gateway does not hang up on one that is reading. This taps the
 * client's end, from when the gateway's end first fills up, and sees each read.
 */
final class SlowReaderWatch implements HostStream.Tap {
    private static final long LONGEST_GAP = 2 * Times.SECOND;

    /** A reader that has only just resumed may be dropped before the news of that arrives. */
    private static final long STEADY = 10 * Times.SECOND;

    private final ClusterWatch cluster;
    private long readingSince;
    private long readAt;

    SlowReaderWatch(ClusterWatch cluster, HostStream clientsEnd) {
        this.cluster = cluster;
        readingSince = cluster.checks.world.now();
        readAt = readingSince;
        clientsEnd.add(this);
    }

    @Override
    public void onRead(byte[] bytes, int from, int to) {
        long now = cluster.checks.world.now();
        readingSince = now - readAt > LONGEST_GAP ? now : readingSince;
        readAt = now;
    }

    /** The gateway closes the connection of its own accord and with no reason given. It last heard the client then. */
    void dropped(NodeWatch gateway, String player, long heardAt) {
        long now = cluster.checks.world.now();
        if (now - readAt <= LONGEST_GAP && now - heardAt <= LONGEST_GAP && now - readingSince >= STEADY) {
            cluster.checks.report(
                    CONVERGENCE,
                    gateway.name + " dropped " + player + ", who has been reading without a pause for "
                            + (now - readingSince) / Times.SECOND + " s");
        }
    }
}
