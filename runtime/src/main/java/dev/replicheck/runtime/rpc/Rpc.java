package dev.replicheck.runtime.rpc;

import dev.replicheck.runtime.internal.state.RpcField;
import dev.replicheck.runtime.internal.state.RpcRoute;

/**
 * A remote call with one argument, declared as a final field of a behaviour or a chunk. Arguments can be whatever a
 * variable can hold, and take at most 65,535 bytes, or 1,000 if the call is unreliable.
 *
 * @param <A> the type of the argument
 * @see Rpc0
 * @see Rpc2
 */
public final class Rpc<A> {
    static {
        RpcField.ACCESS.grant(Rpc.class, it -> it.core);
    }

    private final RpcField core;

    Rpc(RpcField core) {
        this.core = core;
    }

    /** Starts to declare a call that runs on the authority. Any worker may make it, and so may the owner. */
    public static RpcTraits toAuthority() {
        return new RpcTraits(new RpcRoute(RpcRoute.Target.AUTHORITY, RpcRoute.Callers.OWNER, true));
    }

    /** Starts to declare a call from the authority to the owner's client. */
    public static RpcTraits toOwner() {
        return new RpcTraits(new RpcRoute(RpcRoute.Target.OWNER, RpcRoute.Callers.WORKERS, true));
    }

    /** Starts to declare a call from the authority to every client that holds the entity. */
    public static RpcTraits toClients() {
        return new RpcTraits(new RpcRoute(RpcRoute.Target.CLIENTS, RpcRoute.Callers.WORKERS, true));
    }

    /** Makes the call. */
    public RpcCall call(A argument) {
        return core.call(argument);
    }
}
