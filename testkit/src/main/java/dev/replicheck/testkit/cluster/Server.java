package dev.replicheck.testkit.cluster;

/** A node that accepts connections: the coordinator, a gateway or a worker. */
public interface Server extends ClusterNode {
    /** Opens a connection from the host {@code stranger}, which speaks no protocol and sends what the test gives it. */
    RawConnection connectRaw();
}
