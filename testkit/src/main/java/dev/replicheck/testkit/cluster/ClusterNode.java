package dev.replicheck.testkit.cluster;

import dev.replicheck.runtime.Game;
import dev.replicheck.simnet.Host;
import java.util.Map;
import java.util.Optional;

/** One node of a cluster. The handle stays the same when the node crashes and restarts. */
public interface ClusterNode {
    /** The name of the node and of its host. */
    String name();

    /** The machine, for link faults, clock drift and slowness. */
    Host host();

    /** Whether the process exists: it has not crashed, stopped or left. It may be paused. */
    boolean isRunning();

    /** Cuts the power. The node stays down until {@link #restart}, or until the simulation heals. */
    void crash();

    /** Starts a new process with empty memory. A node that is running crashes first. A client keeps its token. */
    void restart();

    /** The build of the game that the node runs; or if it is down, will run. */
    Game build();

    /**
     * Stops the node cleanly and starts it on another build, once earlier upgrades have ended. A worker drains first,
     * to a spare one if it is alone. A client keeps its token. A node that is down gets the build at its next start.
     */
    void upgrade(Game build);

    /** Stops the process while its clock runs on, until {@link #resume} or until the simulation heals. */
    void pause();

    /** Ends a pause. */
    void resume();

    /** Stops reading from sockets while all else goes on, until {@link #resumeReading} or healing. */
    void stopReading();

    /** Ends {@link #stopReading}. */
    void resumeReading();

    /** What the node is waiting for, such as a connection, a handover or an entity that cannot migrate. */
    Optional<String> pendingWork();

    /**
     * Counts what the node holds, by name: {@code timers}, {@code channels}, {@code buffers}, {@code listeners}, and
     * its own tables and queues. Compare two of these to find a leak. Only those four names are stable.
     */
    Map<String, Integer> census();
}
