package dev.replicheck.simnet.internal.socket;

import dev.replicheck.simnet.internal.trace.TraceEvent;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** A bound datagram socket. Sending never blocks, and what does not fit in the receive buffer is lost. */
public final class PacketSocket extends Socket {
    /** Linux's default. */
    public static final int DEFAULT_BUFFER_SIZE = 212_992;

    private static final int MAX_PAYLOAD = 65_507;

    /** Each datagram takes at least this much of the buffer, so that empty ones cannot pile up without limit. */
    private static final int MIN_FOOTPRINT = 64;

    private final ArrayDeque<Datagram> received = new ArrayDeque<>(2);
    private final InetSocketAddress source;
    private int receiveBufferSize = DEFAULT_BUFFER_SIZE;
    private int bytesQueued;
    private @Nullable InetSocketAddress onlyPeer;

    PacketSocket(NetworkStack stack, InetSocketAddress localAddress) {
        super(stack, localAddress);
        source = stack.address(localAddress.getPort());
    }

    public void receiveBufferSize(int bytes) {
        receiveBufferSize = bytes;
    }

    /** Takes datagrams from one address only, or with null from all. */
    public void connect(@Nullable InetSocketAddress peer) {
        NetworkStack target = peer == null ? null : stack.stackAt(peer.getAddress());
        onlyPeer = peer == null || target == null ? peer : target.address(peer.getPort());
    }

    public void send(byte[] payload, InetSocketAddress recipient) throws IOException {
        if (payload.length > MAX_PAYLOAD) {
            throw new SocketException("Message too long");
        }
        NetworkStack target = stack.stackAt(stack.resolved(recipient).getAddress());
        if (target != null) {
            Datagram.send(stack.linkTo(target), target, source, recipient.getPort(), payload);
        }
    }

    public boolean canReceive() {
        return !received.isEmpty();
    }

    public Datagram receive() {
        Datagram datagram = received.remove();
        bytesQueued -= footprint(datagram);
        if (host.scheduler().trace().isRecording()) {
            host.scheduler()
                    .trace()
                    .add(new TraceEvent.Delivered(host.scheduler().now(), datagram.id, host.name()));
        }
        return datagram;
    }

    public void close(String reason) {
        stack.packetSockets.remove(localAddress().getPort(), this);
        received.forEach(datagram -> datagram.lose(reason));
        received.clear();
    }

    void offer(Datagram datagram) {
        if (onlyPeer != null && !onlyPeer.equals(datagram.sender())) {
            datagram.lose("the socket is connected to another peer");
        } else if (bytesQueued >= receiveBufferSize) {
            datagram.lose("the receive buffer was full");
        } else {
            received.add(datagram);
            bytesQueued += footprint(datagram);
            signal();
        }
    }

    private static int footprint(Datagram datagram) {
        return Math.max(MIN_FOOTPRINT, datagram.payload().length);
    }
}
