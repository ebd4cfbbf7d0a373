package dev.replicheck.runtime.rpc;

import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.internal.state.DurableField;
import dev.replicheck.runtime.internal.state.RpcField;
import dev.replicheck.runtime.internal.state.RpcRoute;
import java.util.Collection;
import java.util.function.Function;

/**
 * A remote call with one argument, declared as a final field of a behaviour or a chunk. Arguments can be whatever a
 * variable can hold, and take at most 65,535 bytes, or 1,000 if the call is unreliable.
 *
 * @param <A> the type of the argument
 * @see Rpc0
 * @see Rpc2
 * @see Request
 */
public final class Rpc<A> implements DurableTarget<A, Void> {
    static {
        RpcField.ACCESS.grant(Rpc.class, it -> it.core);
    }

    private final RpcField core;

    Rpc(RpcField core) {
        this.core = core;
    }

    /** Starts to declare a call that runs on the authority. Any worker may make it, and so may the owner. */
    public static RpcTraits toAuthority() {
        return new RpcTraits(new RpcRoute(RpcRoute.Target.AUTHORITY, RpcRoute.Callers.OWNER, true), null);
    }

    /** Starts to declare a call from the authority to the owner's client. */
    public static RpcTraits toOwner() {
        return new RpcTraits(new RpcRoute(RpcRoute.Target.OWNER, RpcRoute.Callers.WORKERS, true), null);
    }

    /** Starts to declare a call from the authority to every client that holds the entity, or to chosen ones. */
    public static RpcTraits toClients() {
        return new RpcTraits(new RpcRoute(RpcRoute.Target.CLIENTS, RpcRoute.Callers.WORKERS, true), null);
    }

    /**
     * Declares the sending end of {@linkplain DurableRpc durable calls} to other entities.
     *
     * @param rpc picks the RPC to call, given some copy of the target: {@code bag -> bag.receive}
     * @param onOutcome hears how each call ended. It should take back what a refused call carried
     */
    @SuppressWarnings("unchecked") // They are given only values of the types that the field declares.
    public static <T extends Component, A, R> DurableRpc<T, A> durable(
            Function<T, DurableTarget<A, R>> rpc, DurableRpc.OutcomeHandler<T, A, R> onOutcome) {
        return new DurableRpc<>(new DurableField(
                target -> rpc.apply((T) target), (DurableRpc.OutcomeHandler<Component, Object, Object>) onOutcome));
    }

    /** Makes the call. */
    public RpcCall call(A argument) {
        return core.call(argument);
    }

    /**
     * Makes a call that was declared with {@link #toClients} go only to those of these players who hold the entity. No
     * byte of it reaches another client, and none learns who else got it. There can be 1,024 players at most.
     */
    public RpcCall callFor(Collection<String> players, A argument) {
        return core.callFor(players, argument);
    }
}
