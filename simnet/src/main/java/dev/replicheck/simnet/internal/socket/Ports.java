package dev.replicheck.simnet.internal.socket;

import java.net.BindException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One host's ports of one protocol: who may bind one and who gets what arrives for it, by Linux's rules. */
final class Ports {
    private final String hostName;
    private final Map<Integer, List<Binding>> bound = new HashMap<>();

    Ports(String hostName) {
        this.hostName = hostName;
    }

    boolean isFree(int port) {
        return !bound.containsKey(port);
    }

    Binding bind(InetSocketAddress address, Binding.Reuse reuse) throws BindException {
        Binding binding = new Binding(this, address, reuse);
        requireNoClash(binding);
        bound.computeIfAbsent(address.getPort(), unused -> new ArrayList<>(1)).add(binding);
        return binding;
    }

    /** {@code SO_REUSEADDR} shares a port with anything but a listener, and {@code SO_REUSEPORT} with that too. */
    void requireNoClash(Binding wanted) throws BindException {
        for (Binding other : at(wanted.address().getPort())) {
            boolean shared = (wanted.reuse.port() && other.reuse.port())
                    || (wanted.reuse.address()
                            && other.reuse.address()
                            && !(other.receiver instanceof ListeningSocket));
            if (other != wanted && wanted.overlaps(other) && !shared) {
                throw new BindException(
                        "Address already in use: port " + wanted.address().getPort() + " on " + hostName);
            }
        }
    }

    /** Whether another socket on the same port is already connected to that peer. */
    boolean hasTwin(Binding binding, InetSocketAddress peer) {
        for (Binding other : at(binding.address().getPort())) {
            if (binding.overlaps(other) && peer.equals(other.peer)) {
                return true;
            }
        }
        return false;
    }

    /**
     * The socket that fits a packet best: a connected one before an open one, one address before the wildcard. Of
     * equals the newest wins, unless they spread the load by {@code SO_REUSEPORT}.
     */
    @Nullable
    Socket receiverOf(InetSocketAddress from, InetSocketAddress to) {
        List<Binding> candidates = at(to.getPort());
        if (candidates.size() <= 1) {
            return !candidates.isEmpty() && fit(candidates.get(0), from, to) > 0 ? candidates.get(0).receiver : null;
        }
        int best = candidates.stream().mapToInt(it -> fit(it, from, to)).max().orElse(0);
        if (best == 0) {
            return null;
        }
        List<Binding> equals =
                candidates.stream().filter(it -> fit(it, from, to) == best).toList();
        return equals.get(equals.get(0).reuse.port() ? from.getPort() % equals.size() : equals.size() - 1).receiver;
    }

    /** The sockets that each get a datagram that is sent to a group, or to every host. */
    List<PacketSocket> audienceOf(InetSocketAddress from, InetSocketAddress to) {
        List<PacketSocket> audience = new ArrayList<>();
        for (Binding binding : at(to.getPort())) {
            if (fit(binding, from, to) > 0
                    && binding.receiver instanceof PacketSocket socket
                    && socket.takes(from, to)) {
                audience.add(socket);
            }
        }
        return audience;
    }

    private static int fit(Binding binding, InetSocketAddress from, InetSocketAddress to) {
        if (binding.receiver == null
                || !binding.covers(to.getAddress())
                || (binding.peer != null && !binding.peer.equals(from))) {
            return 0;
        }
        return binding.peer != null ? 3 : binding.isWildcard() ? 1 : 2;
    }

    void remove(Binding binding) {
        List<Binding> sharers = bound.get(binding.address().getPort());
        if (sharers != null && sharers.remove(binding) && sharers.isEmpty()) {
            bound.remove(binding.address().getPort());
        }
    }

    /** Frees every port, and says which sockets were receiving on them. */
    List<Socket> clear() {
        List<Socket> receivers = new ArrayList<>();
        for (List<Binding> sharers : bound.values()) {
            for (Binding binding : sharers) {
                if (binding.receiver != null) {
                    receivers.add(binding.receiver);
                }
            }
        }
        bound.clear();
        return receivers;
    }

    private List<Binding> at(int port) {
        return bound.getOrDefault(port, List.of());
    }
}
