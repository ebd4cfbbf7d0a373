package dev.replicheck.simnet.internal.socket;

import dev.replicheck.simnet.internal.link.SimLink;
import dev.replicheck.simnet.internal.link.Topology;
import dev.replicheck.simnet.internal.scheduler.Machine;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NoRouteToHostException;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One host's address and ports: the part of its operating system that is simulated. */
public final class NetworkStack {
    private static final int FIRST_EPHEMERAL_PORT = 32_768;
    private static final int EPHEMERAL_PORTS = 28_232;

    private static final InetAddress LOOPBACK = addressOf("localhost", new byte[] {127, 0, 0, 1});
    private static final InetAddress LOOPBACK_6 =
            addressOf("localhost", new byte[] {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1});
    private static final InetAddress WILDCARD = addressOf(null, new byte[4]);

    final Network network;
    final Topology.End end;
    final InetAddress address;
    final Ports streamPorts;
    final Ports datagramPorts;

    private final Machine host;

    private int portsTaken;

    NetworkStack(Network network, Machine host, Topology.End end) {
        this.network = network;
        this.host = host;
        address = network.addressOf(host.name());
        this.end = end;
        streamPorts = new Ports(host.name());
        datagramPorts = new Ports(host.name());
    }

    public Machine host() {
        return host;
    }

    /** From now on this host's links split reads, unless the test has chosen their profile. */
    public void startsAProgram() {
        end.startsAProgram();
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

    /** A port at every address of a host. */
    public static InetSocketAddress wildcard(int port) {
        return new InetSocketAddress(WILDCARD, port);
    }

    /** The address of one of the simulation's hosts, or of {@code localhost}. Case does not matter, as in DNS. */
    public @Nullable InetAddress lookUp(String name) {
        String bare = name.endsWith(".") ? name.substring(0, name.length() - 1) : name;
        NetworkStack found = network.stackNamed(bare);
        return found != null ? found.address : bare.equalsIgnoreCase("localhost") ? LOOPBACK : null;
    }

    /** The name that an address has in the simulation. */
    public @Nullable String nameOf(InetAddress wanted) {
        NetworkStack found = network.stackAt(wanted);
        return found != null
                ? found.host.name()
                : wanted.equals(LOOPBACK) || wanted.equals(LOOPBACK_6) ? "localhost" : null;
    }

    /** Whether a packet could go to an address and its answer come back. */
    public boolean reaches(InetAddress target) {
        NetworkStack other = stackAt(target);
        return other != null
                && other.host.isUp()
                && !linkTo(other).isCut()
                && !other.linkTo(this).isCut();
    }

    /** As {@link #lookUp}, and fails with a message that lists the hosts. */
    public InetAddress resolve(String name) throws UnknownHostException {
        InetAddress found = lookUp(name);
        if (found != null) {
            return found;
        }
        List<String> hosts = network.hostNames();
        String problem = name + ": no such host in the simulation, which has "
                + hosts.subList(0, Math.min(hosts.size(), 20)) + (hosts.size() > 20 ? " and more" : "");
        host.scheduler().trace().remark(host.name(), null, "could not resolve " + problem);
        throw new UnknownHostException(problem);
    }

    /** Claims a port for a stream socket that will then listen or connect. Port 0 is any free one. */
    public Binding bindStream(InetSocketAddress local, Binding.Reuse reuse) throws BindException {
        return bind(streamPorts, local, reuse);
    }

    /** Starts to connect, from a port of its own choice if none was bound. The socket takes over the binding. */
    public StreamSocket connect(InetSocketAddress remote, @Nullable Binding bound) throws SocketException {
        NetworkStack server = stackAt(remote.getAddress());
        if (server == null) {
            throw new NoRouteToHostException("No route to host: no host of the simulation has the address " + remote);
        }
        InetSocketAddress to = server.asOwn(remote);
        Binding binding = bound != null ? bound : bindStream(wildcard(0), Binding.Reuse.NONE);
        InetSocketAddress from = sourceOf(binding, server, to);
        if (streamPorts.hasTwin(binding, to)) {
            throw new BindException("Cannot assign requested address: " + from + " is already connected to " + to);
        }
        binding.peer = to;
        StreamSocket socket = network.newConnection(this, from, server, to).dial();
        socket.hold(binding);
        return socket;
    }

    /** Makes a connection that is open at once, and returns this host's end. */
    public StreamSocket pairWith(NetworkStack server) {
        try {
            Binding from = bindStream(address(0), Binding.Reuse.NONE);
            Binding to = server.bindStream(server.address(0), Binding.Reuse.NONE);
            StreamSocket socket = network.newConnection(this, from.address(), server, to.address())
                    .openAtOnce();
            socket.hold(from);
            socket.peer().hold(to);
            return socket;
        } catch (BindException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }

    /** Starts to listen. The socket takes over the binding. */
    public ListeningSocket listen(Binding binding, int backlog) throws BindException {
        streamPorts.requireNoClash(binding);
        return new ListeningSocket(this, binding, backlog);
    }

    public PacketSocket bindDatagrams(InetSocketAddress local, Binding.Reuse reuse) throws BindException {
        return new PacketSocket(this, bind(datagramPorts, local, reuse));
    }

    /** Forgets every socket without a word to the peers. */
    public void crash() {
        network.connections().forEach(connection -> connection.crash(this));
        streamPorts.clear().forEach(socket -> ((ListeningSocket) socket).close());
        datagramPorts.clear().forEach(socket -> ((PacketSocket) socket).close("crash"));
    }

    /** Lets what peers have been retransmitting reach the host again. */
    public void restart() {
        network.resumeStreams();
    }

    @Nullable
    NetworkStack stackAt(InetAddress target) {
        return target.isLoopbackAddress() || target.isAnyLocalAddress() ? this : network.stackAt(target);
    }

    /** What a packet that was sent to this host arrives at. The wildcard stands for loopback, as on Linux. */
    InetSocketAddress asOwn(InetSocketAddress target) {
        InetAddress wanted = target.getAddress();
        return new InetSocketAddress(
                wanted.isAnyLocalAddress() ? loopbackLike(wanted) : named(wanted), target.getPort());
    }

    /** The address that packets from a port to a target carry as their sender's. */
    InetSocketAddress sourceOf(Binding binding, @Nullable NetworkStack receiver, InetSocketAddress target)
            throws SocketException {
        InetSocketAddress bound = binding.address();
        if (binding.isWildcard() || Multicast.isForMany(bound.getAddress())) {
            InetAddress to = target.getAddress();
            return new InetSocketAddress(to.isLoopbackAddress() ? loopbackLike(to) : address, bound.getPort());
        }
        if (receiver != this && bound.getAddress().isLoopbackAddress()) {
            throw new SocketException("Invalid argument: a socket that is bound to loopback cannot reach " + target);
        }
        return bound;
    }

    SimLink linkTo(NetworkStack to) {
        return end.linkTo(to.end);
    }

    private Binding bind(Ports ports, InetSocketAddress local, Binding.Reuse reuse) throws BindException {
        boolean forMany = ports == datagramPorts && Multicast.isForMany(local.getAddress());
        if (stackAt(local.getAddress()) != this && !forMany) {
            throw new BindException(
                    "Cannot assign requested address: " + local + " is not an address of " + host.name());
        }
        int port = local.getPort() != 0 ? local.getPort() : freePort(ports);
        return ports.bind(new InetSocketAddress(named(local.getAddress()), port), reuse);
    }

    /** An equal address that knows its name, so that nobody has to ask a real resolver for it. */
    private InetAddress named(InetAddress own) {
        return own.equals(address)
                ? address
                : own.equals(LOOPBACK) ? LOOPBACK : own.equals(LOOPBACK_6) ? LOOPBACK_6 : own;
    }

    private static InetAddress loopbackLike(InetAddress other) {
        return other instanceof Inet6Address ? LOOPBACK_6 : LOOPBACK;
    }

    /** Makes an address with no look-up. */
    public static InetAddress addressOf(@Nullable String name, byte[] bytes) {
        try {
            return InetAddress.getByAddress(name, bytes);
        } catch (UnknownHostException e) {
            throw new IllegalArgumentException("An address has 4 or 16 bytes, not " + bytes.length, e);
        }
    }

    private int freePort(Ports ports) throws BindException {
        for (int tries = 0; tries < EPHEMERAL_PORTS; tries++) {
            int port = FIRST_EPHEMERAL_PORT + portsTaken++ % EPHEMERAL_PORTS;
            if (ports.isFree(port)) {
                return port;
            }
        }
        throw new BindException("Cannot assign requested address: " + host.name() + " has bound all " + EPHEMERAL_PORTS
                + " of its ephemeral ports");
    }
}
