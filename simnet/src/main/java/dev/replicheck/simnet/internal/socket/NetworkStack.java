package dev.replicheck.simnet.internal.socket;

import dev.replicheck.simnet.internal.link.SimLink;
import dev.replicheck.simnet.internal.link.Topology;
import dev.replicheck.simnet.internal.scheduler.Machine;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NoRouteToHostException;
import java.net.SocketAddress;
import java.net.UnknownHostException;
import java.nio.channels.UnsupportedAddressTypeException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One host's address and ports: the part of its operating system that is simulated. */
public final class NetworkStack {
    private static final int FIRST_EPHEMERAL_PORT = 32_768;
    private static final int EPHEMERAL_PORTS = 28_232;

    final Network network;
    final Topology.End end;
    final InetAddress address;
    final Map<Integer, ListeningSocket> listeners = new TreeMap<>();
    final Map<Integer, PacketSocket> packetSockets = new TreeMap<>();

    private final Machine host;

    private int portsTaken;

    NetworkStack(Network network, Machine host, Topology.End end) {
        this.network = network;
        this.host = host;
        address = network.addressOf(host.name());
        this.end = end;
    }

    public Machine host() {
        return host;
    }

    public long bytesSent() {
        return end.bytesSent();
    }

    /** This host's address with a port. */
    public InetSocketAddress address(int port) {
        return new InetSocketAddress(address, port);
    }

    /** Any host's address with a port. That host need not exist yet. */
    public InetSocketAddress address(String hostName, int port) {
        return new InetSocketAddress(network.addressOf(hostName), port);
    }

    /** Looks a name up among the simulation's hosts. */
    public InetAddress resolve(String name) throws UnknownHostException {
        NetworkStack found = network.stackNamed(name);
        if (found != null) {
            return found.address;
        }
        if (name.equals("localhost") || name.equals("127.0.0.1") || name.equals("::1")) {
            return address;
        }
        List<String> hosts = network.hostNames();
        String problem = name + ": no such host in the simulation, which has "
                + hosts.subList(0, Math.min(hosts.size(), 20)) + (hosts.size() > 20 ? " and more" : "");
        host.scheduler().trace().remark(host.name(), null, "could not resolve " + problem);
        throw new UnknownHostException(problem);
    }

    /** Starts to connect. {@code localPort} may be 0. */
    public StreamSocket connect(SocketAddress remote, int localPort)
            throws UnknownHostException, NoRouteToHostException {
        InetSocketAddress target = resolved(remote);
        NetworkStack server = stackAt(target.getAddress());
        if (server == null) {
            throw new NoRouteToHostException("No host of the simulation has the address " + target);
        }
        int port = localPort != 0 ? localPort : freePort(listeners);
        return network.newConnection(this, port, server, target.getPort()).dial();
    }

    /** Makes a connection that is open at once, and returns this host's end. */
    public StreamSocket pairWith(NetworkStack server) {
        return network.newConnection(this, freePort(listeners), server, server.freePort(server.listeners))
                .openAtOnce();
    }

    public ListeningSocket listen(SocketAddress local) throws BindException {
        ListeningSocket socket = new ListeningSocket(this, bindable(local, listeners));
        listeners.put(socket.localAddress().getPort(), socket);
        return socket;
    }

    public PacketSocket bindDatagrams(SocketAddress local) throws BindException {
        PacketSocket socket = new PacketSocket(this, bindable(local, packetSockets));
        packetSockets.put(socket.localAddress().getPort(), socket);
        return socket;
    }

    /** The address with its name looked up, if it was not yet. */
    public InetSocketAddress resolved(SocketAddress remote) throws UnknownHostException {
        if (!(remote instanceof InetSocketAddress inet)) {
            throw new UnsupportedAddressTypeException();
        }
        return inet.isUnresolved() ? new InetSocketAddress(resolve(inet.getHostString()), inet.getPort()) : inet;
    }

    /** Forgets every socket without a word to the peers. */
    public void crash() {
        network.connections().forEach(connection -> connection.crash(this));
        List.copyOf(listeners.values()).forEach(ListeningSocket::close);
        List.copyOf(packetSockets.values()).forEach(socket -> socket.close("crash"));
    }

    /** Lets what peers have been retransmitting reach the host again. */
    public void restart() {
        network.resumeStreams();
    }

    @Nullable
    NetworkStack stackAt(InetAddress target) {
        return target.isLoopbackAddress() || target.isAnyLocalAddress() ? this : network.stackAt(target);
    }

    /** Whether a socket bound to {@code local} can be reached from a host. */
    boolean exposes(InetSocketAddress local, Machine to) {
        return to == host || !local.getAddress().isLoopbackAddress();
    }

    SimLink linkTo(NetworkStack to) {
        return end.linkTo(to.end);
    }

    private InetSocketAddress bindable(SocketAddress local, Map<Integer, ?> taken) throws BindException {
        InetAddress wanted;
        int port;
        try {
            InetSocketAddress inet = resolved(local);
            wanted = inet.getAddress();
            port = inet.getPort();
        } catch (UnknownHostException e) {
            throw new BindException("Cannot assign requested address: " + e.getMessage());
        }
        if (stackAt(wanted) != this) {
            throw new BindException(
                    "Cannot assign requested address: " + local + " is not an address of " + host.name());
        }
        if (taken.containsKey(port)) {
            throw new BindException("Address already in use: port " + port + " on " + host.name());
        }
        return new InetSocketAddress(wanted.isLoopbackAddress() ? wanted : address, port != 0 ? port : freePort(taken));
    }

    private int freePort(Map<Integer, ?> taken) {
        for (int tries = 0; tries < EPHEMERAL_PORTS; tries++) {
            int port = FIRST_EPHEMERAL_PORT + portsTaken++ % EPHEMERAL_PORTS;
            if (!taken.containsKey(port)) {
                return port;
            }
        }
        throw new IllegalStateException(host.name() + " has bound all " + EPHEMERAL_PORTS + " of its ephemeral ports");
    }
}
