package dev.replicheck.simnet.internal.channel;

import dev.replicheck.simnet.internal.socket.Datagram;
import dev.replicheck.simnet.internal.socket.PacketSocket;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.AddressedEnvelope;
import io.netty.channel.Channel;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.DefaultAddressedEnvelope;
import io.netty.channel.RecvByteBufAllocator;
import io.netty.channel.socket.DatagramPacket;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.PortUnreachableException;
import java.net.SocketAddress;
import java.net.SocketException;
import java.nio.channels.AlreadyConnectedException;
import java.nio.channels.NotYetConnectedException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Drives a datagram socket. */
@SuppressWarnings("deprecation") // Netty's own transports size their reads by a deprecated handle.
final class DatagramDriver implements Driver {
    final PacketSocket socket;

    private final Channel channel;
    private final Reads reads;
    private @Nullable InetSocketAddress peer;
    private boolean reading;

    DatagramDriver(Channel channel, Reads reads, PacketSocket socket) {
        this.channel = channel;
        this.reads = reads;
        this.socket = socket;
        socket.onChange(this);
    }

    void connect(InetSocketAddress target) throws SocketException {
        if (peer != null) {
            throw new AlreadyConnectedException();
        }
        socket.connect(target);
        peer = target;
    }

    void disconnect() {
        peer = null;
        socket.disconnect();
    }

    @Override
    public InetSocketAddress localAddress() {
        return socket.dialableAddress();
    }

    @Override
    public @Nullable InetSocketAddress remoteAddress() {
        return peer;
    }

    @Override
    public void close() {
        socket.close("the socket was closed");
    }

    @Override
    public void readSoon() {
        if (!reading && reads.areWanted() && socket.canReceive()) {
            socket.signalLater();
        }
    }

    @Override
    public void run() {
        if (!reads.areWanted() || !socket.canReceive() || !socket.mayRead()) {
            return;
        }
        reading = true;
        RecvByteBufAllocator.Handle handle = reads.beginRound();
        List<DatagramPacket> round = new ArrayList<>(1);
        PortUnreachableException refusal = null;
        try {
            boolean more;
            do {
                more = receive(handle, round) && wantsMore(handle);
            } while (more);
        } catch (PortUnreachableException e) {
            refusal = e;
        }
        reads.abandon();
        reads.handOver(round, handle);
        if (refusal != null) {
            channel.pipeline().fireExceptionCaught(refusal);
        }
        reads.endRound();
        reading = false;
        readSoon();
    }

    private boolean receive(RecvByteBufAllocator.Handle handle, List<DatagramPacket> round)
            throws PortUnreachableException {
        int room = reads.reserve(handle);
        Datagram datagram = socket.receive();
        if (datagram == null) {
            return false;
        }
        byte[] payload = datagram.payload();
        ByteBuf content = reads.fill(
                payload.length > room ? Arrays.copyOf(payload, room) : payload,
                datagram.sender().getHostString());
        handle.lastBytesRead(content.readableBytes());
        handle.incMessagesRead(1);
        round.add(new DatagramPacket(content, socket.dialableAddress(), datagram.sender()));
        return true;
    }

    /** A datagram that does not fill its buffer is no sign that it was the last. */
    private static boolean wantsMore(RecvByteBufAllocator.Handle handle) {
        return handle instanceof RecvByteBufAllocator.ExtendedHandle extended
                ? extended.continueReading(() -> true)
                : handle.continueReading();
    }

    /** Checks a message when it is written, and copies what NIO would copy then. */
    static Object taken(Object message) {
        if (message instanceof ByteBuf bytes) {
            return StreamDriver.taken(bytes);
        }
        if (message instanceof AddressedEnvelope<?, ?> envelope && envelope.content() instanceof ByteBuf bytes) {
            SocketAddress recipient = envelope.recipient();
            if (recipient != null) {
                SimChannel.checked(recipient);
            }
            if (!CountingAllocator.isCopiedOnWrite(bytes)) {
                return message;
            }
            ByteBuf copy = StreamDriver.taken(bytes.retain());
            envelope.release();
            return recipient == null ? copy : new DefaultAddressedEnvelope<>(copy, recipient);
        }
        throw new UnsupportedOperationException("unsupported message type: "
                + message.getClass().getSimpleName() + " (expected: DatagramPacket, ByteBuf)");
    }

    /** Sends each flushed message. One that fails does so alone, and the channel stays open. */
    @Override
    public void write(ChannelOutboundBuffer messages) {
        for (Object message = messages.current(); message != null; message = messages.current()) {
            try {
                send(message);
                messages.remove();
            } catch (IOException | NotYetConnectedException | AlreadyConnectedException e) {
                messages.remove(e);
            }
        }
    }

    private void send(Object message) throws IOException {
        Object content = message;
        InetSocketAddress recipient = peer;
        if (message instanceof AddressedEnvelope<?, ?> envelope) {
            content = envelope.content();
            if (envelope.recipient() instanceof InetSocketAddress address) {
                recipient = address;
            }
        }
        if (recipient == null) {
            throw new NotYetConnectedException();
        } else if (peer != null && !peer.equals(recipient)) {
            throw new AlreadyConnectedException();
        } else if (recipient.getPort() == 0) {
            throw new SocketException("Can't send to port 0");
        }
        socket.send(ByteBufUtil.getBytes((ByteBuf) content), recipient);
    }
}
