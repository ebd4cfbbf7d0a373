package dev.replicheck.runtime.internal.link;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.Limits;
import dev.replicheck.runtime.internal.node.Alarm;
import dev.replicheck.runtime.internal.node.ByteStream;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.node.Traffic;
import dev.replicheck.runtime.internal.wire.Address;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** All of a node's connections, and the heartbeat that finds the dead ones. */
public final class Connections {
    /** The time between heartbeats. */
    public static final long BEAT_NANOS = Duration.ofSeconds(1).toNanos();

    private static final Logger LOG = LoggerFactory.getLogger(Connections.class);
    private static final int LOGGED_CLOSES_PER_SECOND = 100;

    final Flusher flusher;
    final Datagrams datagrams;
    Limits limits = Limits.defaults();
    Handshakes handshakes = new Handshakes(limits);

    private final NodeLoop loop;
    private final List<Peer> peers = new ArrayList<>();
    private final TokenBucket logLines;
    private @Nullable Alarm beat;
    private int unlogged;

    public Connections(NodeLoop loop) {
        this.loop = loop;
        flusher = new Flusher(loop);
        datagrams = new Datagrams(loop);
        logLines = new TokenBucket(loop, LOGGED_CLOSES_PER_SECOND);
        loop.onHalt(this::closeAll);
    }

    public NodeLoop loop() {
        return loop;
    }

    /** Replaces the default limits, before there is any connection. */
    public void useLimits(Limits chosen) {
        limits = chosen;
        handshakes = new Handshakes(chosen);
    }

    /** Starts the heartbeat, and runs {@code task} at each. */
    public void startBeat(Runnable task) {
        beat = new Alarm(loop, () -> beat(task));
        beat.set(BEAT_NANOS);
    }

    public void listen(Consumer<Peer> onOpen) {
        loop.environment().listen(stream -> open(stream, false, onOpen));
    }

    void connect(Address to, Consumer<Peer> onOpen, Runnable onFailure) {
        loop.environment().connect(to, stream -> open(stream, true, onOpen), () -> loop.event(onFailure));
    }

    public void openDatagrams() {
        loop.environment().openDatagrams(datagrams);
    }

    public Traffic traffic() {
        long keys = 0;
        long unread = 0;
        for (int i = 0; i < peers.size(); i++) {
            Peer peer = peers.get(i);
            keys ^= peer.key();
            unread += peer.unread();
        }
        return new Traffic(keys, unread);
    }

    void count(Map<String, Integer> sizes) {
        sizes.put("connections", peers.size());
        handshakes.count(sizes);
    }

    public void closeAll() {
        for (Peer peer : peers.toArray(new Peer[0])) {
            peer.close();
        }
    }

    private void open(ByteStream stream, boolean dialled, Consumer<Peer> onOpen) {
        Peer peer = new Peer(this, stream, dialled);
        if (loop.isHalted()) {
            stream.close();
        }
        loop.event(() -> {
            peers.add(peer);
            onOpen.accept(peer);
            if (!dialled && !peer.isAdmitted() && !peer.isClosed()) {
                handshakes.add(peer);
            }
        });
    }

    /** Returns whether the reason for a close may be logged, so that a flood of strangers cannot fill the disk. */
    public boolean mayLog() {
        boolean may = logLines.take();
        unlogged += may ? 0 : 1;
        return may;
    }

    /** Returns whether so much is coming from a server that it could hold up that server's other connection. */
    boolean isBusyReceivingFrom(String server) {
        return peers.stream().anyMatch(peer -> peer.isBusyReceivingFrom(server));
    }

    void remove(Peer peer) {
        peers.remove(peer);
        handshakes.remove(peer);
    }

    private void beat(Runnable task) {
        requireNonNull(beat).set(BEAT_NANOS);
        task.run();
        if (unlogged > 0) {
            LOG.warn("{} closed {} more connections in the last second", loop.name(), unlogged);
            unlogged = 0;
        }
        for (Peer peer : peers.toArray(new Peer[0])) {
            peer.beat();
        }
    }
}
