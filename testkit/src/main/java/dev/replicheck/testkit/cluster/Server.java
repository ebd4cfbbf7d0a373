package dev.replicheck.testkit.cluster;

/** A node that accepts connections: the coordinator, a gateway or a worker. */
public interface Server extends ClusterNode {
    /** Opens a connection from the host {@code stranger}, which speaks no protocol and sends what the test gives it. */
    RawConnection connectRaw();

    /**
     * Restarts a worker or the coordinator on the wrong store, by {@link ClusterStore#blank} or {@link ClusterStore#copy}.
     * Its next start has the cluster's own again. Healing makes that start, also for the workers that were refused.
     */
    void restartOn(ClusterStore wrongStore);
}
