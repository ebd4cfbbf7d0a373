package dev.replicheck.runtime.internal.node;

import java.io.IOException;

/** An environment ends a stream with this if the other end is not one that this node may talk to. */
public final class UntrustedPeerException extends IOException {
    private static final long serialVersionUID = 1;

    public UntrustedPeerException(String reason) {
        super(reason);
    }
}
