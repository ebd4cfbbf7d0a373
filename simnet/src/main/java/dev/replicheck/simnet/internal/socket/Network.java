package dev.replicheck.simnet.internal.socket;

import dev.replicheck.simnet.Cancellable;
import dev.replicheck.simnet.Host;
import dev.replicheck.simnet.Link;
import dev.replicheck.simnet.LinkProfile;
import dev.replicheck.simnet.MessageRule;
import dev.replicheck.simnet.internal.link.Rules;
import dev.replicheck.simnet.internal.link.SimLink;
import dev.replicheck.simnet.internal.link.Topology;
import dev.replicheck.simnet.internal.scheduler.Machine;
import dev.replicheck.simnet.internal.scheduler.Scheduler;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The hosts' addresses and network stacks, the connections between them, and the faults of the links beneath. */
public final class Network {

    private final Scheduler scheduler;
    private final Topology topology;
    private final Map<String, InetAddress> addresses = new HashMap<>();
    private final Map<String, NetworkStack> stacks = new LinkedHashMap<>();
    private final Map<InetAddress, NetworkStack> stacksByAddress = new HashMap<>();
    private final Set<Connection> connections = new LinkedHashSet<>();

    private final DatagramTally datagrams = new DatagramTally();

    private long lastConnection;

    public Network(Scheduler scheduler) {
        this.scheduler = scheduler;
        topology = new Topology(scheduler, new Streams());
    }

    public DatagramTally datagrams() {
        return datagrams;
    }

    /** Gives a new host its address and links. */
    public NetworkStack attach(Machine host) {
        NetworkStack stack = new NetworkStack(this, host, topology.attach(host));
        stacks.put(host.name(), stack);
        stacksByAddress.put(stack.address, stack);
        return stack;
    }

    /** The link in one direction. */
    public Link link(Host from, Host to) {
        return stackOf(from).linkTo(stackOf(to));
    }

    /** Sets the profile of the links that have none of their own or of a host's. */
    public void defaultProfile(LinkProfile profile) {
        topology.defaultProfile(profile);
    }

    /** Sets the profile of all links from and to a host. Between two such hosts, the higher latency wins. */
    public void profile(Host host, LinkProfile profile) {
        stackOf(host).end.profile(profile);
    }

    /** Partitions both directions. */
    public void partition(Host a, Host b) {
        link(a, b).partition();
        link(b, a).partition();
    }

    /** Ends the partitions of both directions. */
    public void heal(Host a, Host b) {
        link(a, b).heal();
        link(b, a).heal();
    }

    /** Resets the connections between two hosts. */
    public void reset(Host a, Host b) {
        link(a, b).reset();
    }

    /** Cuts a host off from all others, present and future. */
    public void isolate(Host host) {
        stackOf(host).end.isolation.start(host.name() + " is cut off", host.name());
    }

    /** Ends {@link #isolate}. */
    public void rejoin(Host host) {
        stackOf(host).end.isolation.end();
    }

    /** For each two hosts with an open connection, the link from the one that dialled first. Oldest first. */
    public List<Link> connectedPairs() {
        Set<Link> pairs = new LinkedHashSet<>();
        for (Connection connection : connections) {
            if (connection.isOpen() && !pairs.contains(connection.server.out.link)) {
                pairs.add(connection.client.out.link);
            }
        }
        return List.copyOf(pairs);
    }

    /** The links that have been used, oldest first. */
    public List<Link> links() {
        return topology.links();
    }

    public Rules rules() {
        return topology.rules;
    }

    /** Applies a rule on every link. */
    public Cancellable rule(MessageRule rule) {
        return topology.rules.add(rule, null);
    }

    /** Ends loss and latency tails for good, and retransmits what was lost. Jitter and bandwidth stay. */
    public void calm() {
        topology.calm();
        connections.forEach(Connection::retransmitNow);
    }

    /** Ends partitions, isolation and holds, and resets connections that are half-open. */
    public void heal() {
        stacks.values().forEach(stack -> stack.end.isolation.endAll());
        topology.heal();
        List.copyOf(connections).forEach(Connection::resetIfHalfOpen);
    }

    Connection newConnection(NetworkStack client, InetSocketAddress from, NetworkStack server, InetSocketAddress to) {
        Connection connection = new Connection(++lastConnection, client, from, server, to);
        connections.add(connection);
        return connection;
    }

    void forget(Connection connection) {
        connections.remove(connection);
    }

    List<Connection> connections() {
        return List.copyOf(connections);
    }

    /** Lets each stalled stream see whether its way is clear again. */
    void resumeStreams() {
        connections.forEach(Connection::resume);
    }

    /** The address of a name, whether or not its host exists yet. They are in 10.0.0.0/8, in order of first use. */
    InetAddress addressOf(String name) {
        return addresses.computeIfAbsent(name, unused -> {
            int n = addresses.size() + 1;
            return NetworkStack.addressOf(name, new byte[] {10, (byte) (n >> 16), (byte) (n >> 8), (byte) n});
        });
    }

    @Nullable
    NetworkStack stackAt(InetAddress address) {
        return stacksByAddress.get(address);
    }

    /** The stack of a host's name. No real resolver is ever asked. */
    @Nullable
    NetworkStack stackNamed(String name) {
        NetworkStack named = stacks.get(name);
        return named != null
                ? named
                : stacks.values().stream()
                        .filter(stack -> stack.host().name().equalsIgnoreCase(name))
                        .findFirst()
                        .orElse(null);
    }

    Collection<NetworkStack> stacks() {
        return stacks.values();
    }

    List<String> hostNames() {
        return List.copyOf(stacks.keySet());
    }

    private NetworkStack stackOf(Host host) {
        scheduler.checkThread();
        NetworkStack stack = stacks.get(host.name());
        if (stack == null || stack.host().host() != host) {
            throw new IllegalArgumentException("The host " + host.name() + " belongs to another simulation");
        }
        return stack;
    }

    private final class Streams implements Topology.Streams {
        @Override
        public void resume() {
            resumeStreams();
        }

        @Override
        public void reset(SimLink link) {
            connections().stream().filter(it -> it.uses(link)).forEach(Connection::reset);
        }

        @Override
        public void silence(SimLink link) {
            connections().stream().filter(it -> it.uses(link)).forEach(Connection::silence);
        }
    }
}
