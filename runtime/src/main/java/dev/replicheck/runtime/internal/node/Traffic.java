package dev.replicheck.runtime.internal.node;

/**
 * Sums over a node's open streams, without heartbeats. Added over all nodes it is {@link #NONE} exactly when every
 * stream is open at both ends and has nothing in flight.
 *
 * @param keys the exclusive or of the streams' keys
 * @param unread messages sent minus messages received
 */
public record Traffic(long keys, long unread) {
    public static final Traffic NONE = new Traffic(0, 0);

    public Traffic plus(Traffic other) {
        return new Traffic(keys ^ other.keys, unread + other.unread);
    }
}
