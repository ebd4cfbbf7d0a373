package dev.replicheck.runtime.rpc;

import dev.replicheck.runtime.internal.state.RpcField;

/**
 * An {@link Rpc} to the authority whose handler answers with a value, which only the caller gets. An answer can be
 * whatever an argument can. For more arguments than one, pass a record.
 *
 * @param <A> the type of the argument
 * @param <R> the type of the answer
 * @see Request0
 */
public final class Request<A, R> implements DurableTarget<A, R> {
    static {
        RpcField.ACCESS.grant(Request.class, it -> it.core);
    }

    private final RpcField core;

    Request(RpcField core) {
        this.core = core;
    }

    /** Makes the call. */
    public Reply<R> call(A argument) {
        return core.request(argument);
    }
}
