package dev.replicheck.runtime.internal.state;

import dev.replicheck.runtime.Node;
import dev.replicheck.runtime.Subscription;
import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.probe.Probe;
import dev.replicheck.runtime.internal.wire.Caller;
import dev.replicheck.runtime.rpc.RpcCall;
import org.jspecify.annotations.Nullable;

/** What a copy needs from the node that holds it. */
public interface ReplicaHost {
    Node node();

    Probe probe();

    /** Returns the queue that orders all of the node's listeners. */
    EventQueue events();

    long iterationSalt();

    /** Throws on any thread but the node's, where a write or a call would race with a tick. */
    void requireOwnThread();

    /** Runs game code. What it throws is reported, and the node goes on. */
    void guard(String where, Runnable code);

    /** Returns this node as the maker of calls. */
    Caller caller();

    /** Sends a call to the entity's authority, which may be this node. */
    RpcCall callAuthority(Replica replica, RpcField rpc, byte[] arguments);

    /** Returns the keeper of primaries' durable calls, which a client does not have. */
    default DurableHost durableCalls() {
        throw new UnsupportedOperationException("Only workers make durable calls");
    }

    /** Returns whether a primary has durable calls under way, to it or from it. If it is despawning, it goes after them. */
    default boolean hasDurableCalls(Replica primary) {
        return false;
    }

    /** Makes a replica for an entity that game code is activating. */
    void bind(Entity entity);

    /** Hears whose hook runs from now on, if any, and returns whose ran until now. */
    default @Nullable Replica enterHookOf(@Nullable Replica replica) {
        return null;
    }

    /** Hears that a copy has run its spawn hooks. */
    void spawned(Replica replica);

    /** A component of the replica's entity threw while activating, so the replica is about to be removed. */
    default void activationFailed(Replica replica) {}

    /** Hears that a copy is going, before its last hooks. */
    void removing(Replica replica);

    /** Makes a worker hold a ghost of an entity however far away it is, until this is cancelled. */
    Subscription keepInView(EntityId id);
}
