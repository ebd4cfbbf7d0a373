package dev.replicheck.runtime.internal.link;

import dev.replicheck.runtime.Limits;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The connections that a server has accepted and not yet admitted, within limits on their number and their bytes. It makes
 * room at the cost of whoever takes the most. Turning the newcomer away would let a flood lock every player out.
 */
final class Handshakes {
    private static final String REASON = "Too many connections are waiting to be admitted";

    private static final class Source {
        final String address;
        int count;

        Source(String address) {
            this.address = address;
        }
    }

    private static final class Waiting {
        final Peer peer;
        final Source source;
        long bytes;

        Waiting(Peer peer, Source source) {
            this.peer = peer;
            this.source = source;
        }
    }

    private final Limits limits;
    private final Map<Peer, Waiting> oldestFirst = new LinkedHashMap<>();
    private final Map<String, Source> sources = new HashMap<>();
    private long bytes;

    Handshakes(Limits limits) {
        this.limits = limits;
    }

    void add(Peer peer) {
        Source source = sources.computeIfAbsent(peer.address(), Source::new);
        source.count++;
        oldestFirst.put(peer, new Waiting(peer, source));
        if (oldestFirst.size() > limits.handshakes()) {
            evict(false);
        }
    }

    /** Notes how much a connection has sent in all. That stays charged, since the hello made of it is kept. */
    void charge(Peer peer, long sent) {
        Waiting waiting = oldestFirst.get(peer);
        if (waiting != null) {
            bytes += sent - waiting.bytes;
            waiting.bytes = sent;
            while (bytes > limits.handshakeBytes()) {
                evict(true);
            }
        }
    }

    void remove(Peer peer) {
        Waiting waiting = oldestFirst.remove(peer);
        if (waiting != null) {
            bytes -= waiting.bytes;
            if (--waiting.source.count == 0) {
                sources.remove(waiting.source.address);
            }
        }
    }

    void count(Map<String, Integer> sizes) {
        sizes.put("handshakes", oldestFirst.size());
        sizes.put("handshake bytes", (int) bytes);
    }

    private void evict(boolean forBytes) {
        Waiting worst = null;
        for (Waiting waiting : oldestFirst.values()) {
            if (forBytes ? worst == null || waiting.bytes >= worst.bytes : crowdsMore(waiting, worst)) {
                worst = waiting;
            }
        }
        if (worst != null) {
            remove(worst.peer);
            worst.peer.refuse(REASON, false);
        }
    }

    // Behind a proxy all have one address. Then one that has said hello is likelier to be a player than one that has
    // not.
    private static boolean crowdsMore(Waiting one, @Nullable Waiting older) {
        return older == null
                || one.source.count > older.source.count
                || (one.source == older.source && older.peer.isIdentified() && !one.peer.isIdentified());
    }
}
