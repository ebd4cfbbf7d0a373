package dev.replicheck.runtime.internal.state;

import dev.replicheck.runtime.internal.wire.Caller;
import dev.replicheck.runtime.rpc.RpcContext;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a handler is told. */
record CallContext(@Nullable Caller from, long tick, boolean isRelayed) implements RpcContext {
    @Override
    public String caller() {
        return from == null ? "" : from.name();
    }

    @Override
    public Optional<String> player() {
        return from != null && from.player() ? Optional.of(from.name()) : Optional.empty();
    }
}
