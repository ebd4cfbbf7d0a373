package dev.replicheck.runtime.internal.probe;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.Message;
import java.util.List;
import org.jspecify.annotations.Nullable;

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

    /** The coordinator decided on a grant. It may crash, and never learn that the store took it. */
    default void granting(EntityId id, String worker) {}

    /** The coordinator stored a grant of authority, and has told nobody yet. Spawns are not granted. */
    default void granted(EntityId id, int line, int epoch, int incarnation) {}

    /** The coordinator stored that a worker's lease is lost. It is voluntary after a drain or a clean stop. */
    default void revoked(String worker, int incarnation, boolean voluntary) {}

    /** This worker was admitted under an incarnation: at its start, and again after it lost its lease. */
    default void admitted(int incarnation) {}

    /** This worker asks the store to save a published version, or to delete the record. */
    default void saving(EntityId id, EntityVersion version, boolean deletion) {}

    /** The store acknowledged that save to this worker. */
    default void saved(EntityId id, EntityVersion version, boolean deletion) {}

    /** This worker is about to create a copy from a record that was saved at {@code saved}, or from its level if null. */
    default void restoring(EntityId id, @Nullable EntityVersion saved) {}

    /** This gateway admitted a client's connection. The client says that it holds {@code held}. */
    default void clientAdmitted(String player, long generation, int protocol, List<EntityId> held) {}

    /** This gateway sent a message on that connection, or as a datagram to it. */
    default void sentToClient(String player, long generation, Message message) {}

    /** That connection ended. */
    default void clientGone(String player, long generation) {}

    /**
     * Something happened that a fault could be aimed at.
     *
     * @param kind one of the constants of {@link Moments}
     * @param subject the name of an entity, a player or a node
     */
    default void moment(String kind, String subject) {}

    /** Game code or the runtime threw. The node has logged it and goes on. */
    default void failed(String where, Throwable thrown) {}

    /** One of the runtime's own assertions tripped, and the node is about to halt. */
    default void assertionFailed(String rule, AssertionError error) {}

    /** This node closed a connection over a malformed, oversized or unauthorised frame. */
    default void rejected(String peer, String reason) {}
}
