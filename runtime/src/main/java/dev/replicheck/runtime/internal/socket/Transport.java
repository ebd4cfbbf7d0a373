package dev.replicheck.runtime.internal.socket;

import java.net.InetAddress;
import org.jspecify.annotations.Nullable;

/**
 * How a node's streams are protected.
 *
 * @param leavesLoopback whether they may go beyond this machine, which takes TLS or the user's word
 */
public record Transport(@Nullable Tls tls, boolean leavesLoopback) {
    public static final Transport LOOPBACK_ONLY = new Transport(null, false);
    public static final Transport PLAIN_TEXT = new Transport(null, true);

    public static Transport of(Tls tls) {
        return new Transport(tls, true);
    }

    /** Returns whether a stream may be dialled to there. A name that is not resolved yet is judged when it is. */
    public boolean mayDial(@Nullable InetAddress address) {
        return leavesLoopback || address == null || address.isLoopbackAddress() || address.isAnyLocalAddress();
    }
}
