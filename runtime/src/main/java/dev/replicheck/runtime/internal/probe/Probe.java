package dev.replicheck.runtime.internal.probe;

/** Hears what happens on one node, from its start until it stops or crashes. */
public interface Probe {
    /** Hears nothing. */
    Probe NONE = new Probe() {};

    /**
     * A worker or client made a copy, which holds its first state already; no hook has run yet. For a proxy that state
     * is the view's version. For a spawn or a restore, {@link CopyProbe.Stage#GAINED} follows at once.
     */
    default CopyProbe copyCreated(CopyView copy) {
        return CopyProbe.NONE;
    }

    /**
     * Something happened that a fault could be aimed at.
     *
     * @param kind one of the constants of {@link Moments}
     * @param subject the name of an entity, a player or a node
     */
    default void moment(String kind, String subject) {}

    /** A gateway has brought each client's view up to date with all that it knows. */
    default void viewsReviewed() {}

    /** Game code or the runtime threw. The node has logged it and goes on. */
    default void failed(String where, Throwable thrown) {}

    /** One of the runtime's own assertions tripped, and the node is about to halt. */
    default void assertionFailed(String rule, AssertionError error) {}

    /** This node closed a connection over a malformed, oversized or unauthorised frame. */
    default void rejected(String peer, String reason) {}
}
