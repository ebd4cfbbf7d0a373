package dev.replicheck.runtime.internal.link;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.internal.node.DatagramSeal;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.wire.Address;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A node's datagram port. A datagram is a connection's key, a number and a frame's body, which real sockets seal. One
 * with an unknown key is dropped unread.
 */
final class Datagrams implements BiConsumer<byte[], InetSocketAddress> {
    private final NodeLoop loop;
    private final Map<Long, DatagramPath> paths = new HashMap<>();

    Datagrams(NodeLoop loop) {
        this.loop = loop;
    }

    DatagramPath open(Peer peer, @Nullable DatagramSeal seal, @Nullable Address dialled) {
        if (paths.containsKey(peer.key())) {
            throw new MalformedDataException("Its connection key is taken");
        }
        DatagramPath path = new DatagramPath(
                loop.environment(),
                peer,
                seal,
                dialled == null ? null : loop.environment().resolve(dialled));
        paths.put(peer.key(), path);
        path.ping();
        return path;
    }

    void close(Peer peer) {
        paths.remove(peer.key());
    }

    @Override
    public void accept(byte[] datagram, InetSocketAddress sender) {
        ByteReader in = new ByteReader(datagram);
        DatagramPath path = datagram.length > Long.BYTES ? paths.get(in.readLong()) : null;
        if (path != null) {
            loop.event(() -> path.receive(in, sender));
        }
    }
}
