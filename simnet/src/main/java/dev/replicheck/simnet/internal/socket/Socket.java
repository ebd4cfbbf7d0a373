package dev.replicheck.simnet.internal.socket;

import dev.replicheck.simnet.internal.scheduler.Event;
import dev.replicheck.simnet.internal.scheduler.Machine;
import java.net.InetSocketAddress;

/** What all sockets share: an address, and a way to wake the process that owns them. */
public abstract class Socket {
    final NetworkStack stack;
    final Machine host;

    private final InetSocketAddress localAddress;
    private final Event wakeUp;
    private Runnable owner = () -> {};

    Socket(NetworkStack stack, InetSocketAddress localAddress) {
        this.stack = stack;
        this.localAddress = localAddress;
        host = stack.host();
        wakeUp = new Event(host.scheduler(), host, true) {
            @Override
            protected void fire() {
                owner.run();
            }

            @Override
            protected String label() {
                return "a channel on port " + localAddress.getPort();
            }
        };
    }

    /** The socket's own address. That of a listener or a datagram socket may be the wildcard. */
    public InetSocketAddress localAddress() {
        return localAddress;
    }

    /** As {@link #localAddress()}, with the host's own address for the wildcard, so that another host can dial it. */
    public final InetSocketAddress dialableAddress() {
        InetSocketAddress local = localAddress();
        return local.getAddress().isAnyLocalAddress() ? stack.address(local.getPort()) : local;
    }

    /** Sets who is told that the socket has changed, as a selector would tell it. It may be told without cause. */
    public final void onChange(Runnable newOwner) {
        owner = newOwner;
    }

    /** Whether the process reads. If not, the owner is told once it does. */
    public final boolean mayRead() {
        return host.reads(wakeUp);
    }

    /** Tells the owner in an event of its own. */
    public final void signalLater() {
        if (host.isUp()) {
            wakeUp.scheduleBy(host.scheduler().now());
        }
    }

    /** Tells the owner within the running event, which must be this host's, unless its process is held up. */
    final void signal() {
        if (host.isResponsive()) {
            owner.run();
        } else {
            signalLater();
        }
    }
}
