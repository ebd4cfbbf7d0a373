package dev.replicheck.runtime.rpc;

import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.entity.EntityRef;
import java.util.Optional;

/** What a handler knows about the call that it runs for. */
public interface RpcContext {
    /**
     * Returns the name of the player or worker that called, or of a durable call's sender. It is empty for a chunk that is
     * not attached.
     */
    String caller();

    /** Returns the caller if it is a player. The gateway vouches for it. */
    Optional<String> player();

    /** Returns the entity that sent the call, if it is a {@linkplain DurableRpc durable} one. */
    default <T extends Component> Optional<EntityRef<T>> sender() {
        return Optional.empty();
    }

    /** Returns the cluster tick in which the authority ran or sent the call. */
    long tick();

    /** Returns whether this is a proxy, running a call that the authority relayed. */
    boolean isRelayed();
}
