package dev.replicheck.runtime.rpc;

import dev.replicheck.runtime.internal.state.RpcSlot;

/** An {@link Rpc} without arguments. */
public final class Rpc0 {
    private final RpcSlot core;

    Rpc0(RpcSlot core) {
        this.core = core;
    }

    /** Makes the call. */
    public RpcCall call() {
        return core.call();
    }
}
