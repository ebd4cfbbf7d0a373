package dev.replicheck.testkit.cluster;

/** A bare stream to a server of the cluster, for testing what it does with bad input. */
public interface RawConnection {
    /** Sends bytes as they are, once the connection is open. */
    void send(byte[] bytes);

    /** All that the server has sent so far. */
    byte[] received();

    /** Whether the connection has ended, or could not be made. */
    boolean isClosed();

    /** Closes this end. */
    void close();
}
