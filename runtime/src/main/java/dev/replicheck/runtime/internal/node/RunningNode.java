package dev.replicheck.runtime.internal.node;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A node of any role, as whoever started it sees it. Every method is called on the node's thread. */
public interface RunningNode {
    /** Listens, dials and runs the game's start-up when its time comes. */
    void start();

    /** Closes everything at once, without a goodbye. */
    void halt();

    /** Returns whether the node has halted, by that call or because it left. */
    boolean isHalted();

    /** Returns whether the node has joined the cluster, and can do its job. */
    boolean isReady();

    /** Returns why the cluster turned this node away for good, if it did. */
    default @Nullable String finalRefusal() {
        return null;
    }

    /** Runs code as one of this node's events: what it sends goes out when it returns. Exceptions reach the caller. */
    void run(Runnable code);

    /**
     * Says what the node is still waiting for, such as a connection, a handover, a call's outcome or a save; or returns
     * null. Heartbeats and game timers do not count.
     */
    @Nullable
    String pendingWork();

    /** Returns the state of the node's streams. */
    Traffic traffic();

    /** Returns the sizes of the node's tables and queues by name, in a fixed order, for finding leaks. */
    Map<String, Integer> census();
}
