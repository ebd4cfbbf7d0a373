package dev.replicheck.runtime.rpc;

import dev.replicheck.runtime.internal.state.RpcField;
import java.util.Collection;

/**
 * An {@link Rpc} with two arguments. For more, pass a record.
 *
 * @param <A> the type of the first argument
 * @param <B> the type of the second argument
 */
public final class Rpc2<A, B> {
    static {
        RpcField.ACCESS.grant(Rpc2.class, it -> it.core);
    }

    private final RpcField core;

    Rpc2(RpcField core) {
        this.core = core;
    }

    /** Makes the call. */
    public RpcCall call(A first, B second) {
        return core.call(first, second);
    }

    /** Makes the call to these players only, as {@link Rpc#callFor} does. */
    public RpcCall callFor(Collection<String> players, A first, B second) {
        return core.callFor(players, first, second);
    }

    /**
     * Runs a call.
     *
     * @param <A> the type of the first argument
     * @param <B> the type of the second argument
     */
    @FunctionalInterface
    public interface Handler<A, B> {
        /** Runs the call. */
        void run(A first, B second, RpcContext context);
    }

    /**
     * Runs a call and decides whether it is relayed.
     *
     * @param <A> the type of the first argument
     * @param <B> the type of the second argument
     */
    @FunctionalInterface
    public interface Relay<A, B> {
        /** Runs the call, and on the authority returns whether every proxy runs it too. */
        boolean run(A first, B second, RpcContext context);
    }
}
