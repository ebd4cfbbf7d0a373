package dev.replicheck.runtime.rpc;

import dev.replicheck.runtime.internal.state.RpcField;

/**
 * A {@link Request} without arguments.
 *
 * @param <R> the type of the answer
 */
public final class Request0<R> {
    static {
        RpcField.ACCESS.grant(Request0.class, it -> it.core);
    }

    private final RpcField core;

    Request0(RpcField core) {
        this.core = core;
    }

    /** Makes the call. */
    public Reply<R> call() {
        return core.request();
    }
}
