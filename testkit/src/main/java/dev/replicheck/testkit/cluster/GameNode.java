package dev.replicheck.testkit.cluster;

import dev.replicheck.runtime.Node;

/** A node that runs game code and holds copies of entities: a worker or a client. */
public interface GameNode extends ClusterNode {
    /** The running process as game code sees it. Use it to read; to act, go through {@link #run}. */
    Node node();

    /**
     * Runs code as this node: at once, or when it resumes if it is paused. The code cannot advance time.
     *
     * @throws IllegalStateException if the node is not running
     */
    void run(Runnable code);

    /** A service that the running process's start-up provided. */
    default <T> T service(Class<T> type) {
        return node().service(type);
    }
}
