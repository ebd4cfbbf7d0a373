package dev.replicheck.runtime.rpc;

import java.util.Optional;
import java.util.function.Consumer;

/** A call that has been made. */
public interface RpcCall {
    /** Returns the outcome, once it is known. A reliable call to the authority has one within 30 seconds. */
    Optional<RpcOutcome> outcome();

    /** Runs {@code action} on the calling node once the outcome is known, which may be now. */
    void onOutcome(Consumer<RpcOutcome> action);
}
