package dev.replicheck.simnet.internal.channel;

import dev.replicheck.simnet.internal.socket.NetworkStack;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnknownHostException;
import java.nio.channels.UnresolvedAddressException;
import java.nio.channels.UnsupportedAddressTypeException;

/** Turns the names and addresses that Netty's callers give into those that sockets take. */
final class Addresses {
    private Addresses() {}

    /** Refuses what NIO refuses: a channel looks no name up. */
    static InetSocketAddress checked(SocketAddress address) {
        if (!(address instanceof InetSocketAddress inet)) {
            throw new UnsupportedAddressTypeException();
        }
        if (inet.isUnresolved()) {
            throw new UnresolvedAddressException();
        }
        return inet;
    }

    /** The address of a literal, or of a name in the simulation. */
    static InetAddress resolve(NetworkStack stack, String name) throws UnknownHostException {
        InetAddress known = stack.lookUp(name);
        if (known != null) {
            return known;
        }
        InetAddress literal = NetUtil.createInetAddressFromIpAddressString(name);
        return literal != null ? literal : stack.resolve(name);
    }

    /** As {@code new InetSocketAddress(name, port)}, which leaves an unknown name unresolved. */
    static InetSocketAddress of(NetworkStack stack, String name, int port) {
        try {
            return new InetSocketAddress(resolve(stack, name), port);
        } catch (UnknownHostException e) {
            return InetSocketAddress.createUnresolved(name, port);
        }
    }
}
