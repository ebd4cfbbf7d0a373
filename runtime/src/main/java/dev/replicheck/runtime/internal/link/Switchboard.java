package dev.replicheck.runtime.internal.link;

import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.node.Traffic;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelInitializer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** All of a node's connections, and the beat that keeps them honest. */
public final class Switchboard {
    /** The time between heartbeats. */
    public static final long BEAT_NANOS = Duration.ofSeconds(1).toNanos();

    private final NodeLoop loop;
    private final Set<Peer> peers = new LinkedHashSet<>();
    private final List<Runnable> onBeat = new ArrayList<>();
    private final Datagrams datagrams;

    public Switchboard(NodeLoop loop) {
        this.loop = loop;
        datagrams = new Datagrams(loop);
    }

    public NodeLoop loop() {
        return loop;
    }

    /** Starts the beat, and adds a task to it. */
    public void everyBeat(Runnable task) {
        if (onBeat.isEmpty()) {
            loop.schedule(BEAT_NANOS, this::beat);
        }
        onBeat.add(task);
    }

    public void listen(Consumer<Peer> onOpen) {
        loop.environment().listen(initializer(onOpen));
    }

    public void openDatagrams() {
        loop.environment().openDatagrams(datagrams);
    }

    public Traffic traffic() {
        Traffic sum = Traffic.NONE;
        for (Peer peer : peers) {
            sum = sum.plus(peer.traffic());
        }
        return sum;
    }

    public int peerCount() {
        return peers.size();
    }

    public void closeAll() {
        List.copyOf(peers).forEach(Peer::close);
    }

    ChannelHandler initializer(Consumer<Peer> onOpen) {
        return new ChannelInitializer<>() {
            @Override
            protected void initChannel(Channel channel) {
                FrameDecoder decoder = new FrameDecoder();
                Peer peer = new Peer(Switchboard.this, channel, decoder);
                channel.pipeline()
                        .addLast("frames", decoder)
                        .addLast("peer", new PeerHandler(Switchboard.this, peer, onOpen));
            }
        };
    }

    Datagrams datagrams() {
        return datagrams;
    }

    void add(Peer peer) {
        peers.add(peer);
    }

    void remove(Peer peer) {
        peers.remove(peer);
    }

    private void beat() {
        loop.schedule(BEAT_NANOS, this::beat);
        onBeat.forEach(Runnable::run);
        for (Peer peer : List.copyOf(peers)) {
            if (peers.contains(peer)) {
                peer.beat();
            }
        }
    }
}
