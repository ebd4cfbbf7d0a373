package dev.replicheck.simnet.internal.link;

import dev.replicheck.simnet.Cancellable;
import dev.replicheck.simnet.Host;
import dev.replicheck.simnet.Link;
import dev.replicheck.simnet.LinkProfile;
import dev.replicheck.simnet.Links;
import dev.replicheck.simnet.MessageRule;
import dev.replicheck.simnet.internal.SimHost;
import dev.replicheck.simnet.internal.World;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** All the links and connections of one world. Every two hosts have a link, made on first use. */
public final class Network {
    final Rules rules;
    final Addresses addresses;

    private final World world;
    private final List<SimLink> links = new ArrayList<>();
    private final Set<Connection> connections = new LinkedHashSet<>();
    private LinkProfile defaultProfile = Links.perfect();
    private boolean calm;
    private long lastConnection;

    public Network(World world) {
        this.world = world;
        rules = new Rules(world);
        addresses = new Addresses(world);
    }

    /** The link in one direction. */
    public Link link(Host from, Host to) {
        return stackOf(from).linkTo(stackOf(to));
    }

    /** Sets the profile of the links that have none of their own or of a host's. */
    public void defaultProfile(LinkProfile profile) {
        defaultProfile = Objects.requireNonNull(profile, "profile");
        links.forEach(SimLink::refreshWeather);
    }

    /** Sets the profile of all links from and to a host. Between two such hosts, the higher latency wins. */
    public void profile(Host host, LinkProfile profile) {
        NetworkStack stack = stackOf(host);
        stack.profile = Objects.requireNonNull(profile, "profile");
        stack.links().forEach(link -> {
            link.refreshWeather();
            link.to.linkTo(stack).refreshWeather();
        });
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
        stackOf(host).isolation.start(host.name() + " is cut off", host.name());
    }

    /** Ends {@link #isolate}. */
    public void rejoin(Host host) {
        stackOf(host).isolation.end();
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
        return List.copyOf(links);
    }

    /** Applies a rule on every link. */
    public Cancellable rule(MessageRule rule) {
        return rules.add(rule, null);
    }

    /** Ends loss and latency tails for good, and retransmits what was lost. Jitter and bandwidth stay. */
    public void calm() {
        calm = true;
        links.forEach(SimLink::refreshWeather);
        connections.forEach(Connection::retransmitNow);
    }

    /** Ends partitions, isolation and holds, and resets connections that are half-open. */
    public void heal() {
        world.hosts().forEach(host -> stackOf(host).isolation.endAll());
        links.forEach(SimLink::endFaults);
        List.copyOf(connections).forEach(Connection::resetIfHalfOpen);
    }

    boolean isCalm() {
        return calm;
    }

    LinkProfile profileBetween(NetworkStack from, NetworkStack to) {
        LinkProfile profile = from == to ? Links.perfect() : slower(from.profile, to.profile);
        return profile == null ? defaultProfile : profile;
    }

    private static @Nullable LinkProfile slower(@Nullable LinkProfile a, @Nullable LinkProfile b) {
        if (a == null || b == null) {
            return a == null ? b : a;
        }
        return a.latency().min().compareTo(b.latency().min()) >= 0 ? a : b;
    }

    SimLink newLink(NetworkStack from, NetworkStack to) {
        SimLink link = new SimLink(this, from, to);
        links.add(link);
        return link;
    }

    Connection newConnection(NetworkStack client, int clientPort, NetworkStack server, int serverPort) {
        Connection connection = new Connection(++lastConnection, client, clientPort, server, serverPort);
        connections.add(connection);
        return connection;
    }

    void forget(Connection connection) {
        connections.remove(connection);
    }

    List<Connection> connections() {
        return List.copyOf(connections);
    }

    List<Connection> connectionsBetween(NetworkStack a, NetworkStack b) {
        return connections.stream().filter(it -> it.joins(a, b)).toList();
    }

    /** Lets each stalled stream see whether its way is clear again. */
    void resumeStreams() {
        connections.forEach(Connection::resume);
    }

    private NetworkStack stackOf(Host host) {
        world.checkThread();
        if (host instanceof SimHost simHost && simHost.world() == world) {
            return simHost.stack();
        }
        throw new IllegalArgumentException("The host " + host.name() + " belongs to another simulation");
    }
}
