package dev.replicheck.runtime.rpc;

import dev.replicheck.runtime.internal.state.RpcField;
import java.util.Collection;

/** An {@link Rpc} without arguments. */
public final class Rpc0 {
    static {
        RpcField.ACCESS.grant(Rpc0.class, it -> it.core);
    }

    private final RpcField core;

    Rpc0(RpcField core) {
        this.core = core;
    }

    /** Makes the call. */
    public RpcCall call() {
        return core.call();
    }

    /** Makes the call to these players only, as {@link Rpc#callFor} does. */
    public RpcCall callFor(Collection<String> players) {
        return core.callFor(players);
    }
}
