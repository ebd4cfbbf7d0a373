package dev.replicheck.simnet.internal.socket;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** A claim on a port at one address, or at all of a host's. A listener shares its claim with what it accepts. */
public final class Binding {
    /** With whom a socket will share its port: {@code SO_REUSEADDR} and {@code SO_REUSEPORT}. */
    public record Reuse(boolean address, boolean port) {
        public static final Reuse NONE = new Reuse(false, false);
    }

    final Reuse reuse;

    /** The socket that takes what arrives for the port: a listener, or one for datagrams. */
    @Nullable
    Socket receiver;

    /** The only address that the port talks to, once it is connected. */
    @Nullable
    InetSocketAddress peer;

    private final Ports ports;
    private final InetSocketAddress address;
    private int holders = 1;

    Binding(Ports ports, InetSocketAddress address, Reuse reuse) {
        this.ports = ports;
        this.address = address;
        this.reuse = reuse;
    }

    /** What was bound, which may be the wildcard address. */
    public InetSocketAddress address() {
        return address;
    }

    /** Gives up one holder's share. The last frees the port. */
    public void release() {
        if (--holders == 0) {
            ports.remove(this);
        }
    }

    Binding share() {
        holders++;
        return this;
    }

    boolean isWildcard() {
        return address.getAddress().isAnyLocalAddress();
    }

    boolean covers(InetAddress target) {
        return isWildcard() || address.getAddress().equals(target);
    }

    boolean overlaps(Binding other) {
        return other.isWildcard() || covers(other.address.getAddress());
    }
}
