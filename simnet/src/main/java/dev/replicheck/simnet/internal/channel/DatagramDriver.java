package dev.replicheck.simnet.internal.channel;

import dev.replicheck.simnet.internal.socket.PacketSocket;
import dev.replicheck.simnet.internal.socket.PacketSocket.Datagram;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.AddressedEnvelope;
import io.netty.channel.Channel;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.socket.DatagramPacket;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.NotYetConnectedException;
import org.jspecify.annotations.Nullable;

/** Moves packets between a datagram socket and a channel of either kind. */
final class DatagramDriver implements Runnable {
    final PacketSocket socket;

    private final NettyProcess process;
    private final Channel channel;
    private boolean readRequested;
    private boolean requestedByAutoRead;

    DatagramDriver(NettyProcess process, Channel channel, PacketSocket socket) {
        this.process = process;
        this.channel = channel;
        this.socket = socket;
        socket.onChange(this);
    }

    void requestRead() {
        readRequested = true;
        requestedByAutoRead = channel.config().isAutoRead();
        if (socket.canReceive()) {
            socket.signalLater();
        }
    }

    /** The socket has changed. */
    @Override
    @SuppressWarnings("deprecation") // Netty's own transports size their reads by this handle.
    public void run() {
        boolean wanted =
                readRequested && (!requestedByAutoRead || channel.config().isAutoRead());
        if (wanted && socket.canReceive() && socket.mayRead()) {
            readRequested = false;
            Datagram datagram = socket.receive();
            ByteBuf content = process.allocator.received(
                    datagram.payload(), datagram.sender().getHostString());
            int limit = channel.unsafe().recvBufAllocHandle().guess();
            content.writerIndex(Math.min(content.writerIndex(), limit));
            channel.pipeline()
                    .fireChannelRead(new DatagramPacket(content, socket.localAddress(), datagram.sender()))
                    .fireChannelReadComplete();
        }
    }

    /** Sends each flushed message. One that fails does so alone, and the channel stays open. */
    void write(ChannelOutboundBuffer messages, @Nullable InetSocketAddress peer) {
        for (Object message = messages.current(); message != null; message = messages.current()) {
            try {
                send(message, peer);
                messages.remove();
            } catch (IOException | NotYetConnectedException | UnsupportedOperationException e) {
                messages.remove(e);
            }
        }
    }

    private void send(Object message, @Nullable InetSocketAddress peer) throws IOException {
        Object content = message;
        InetSocketAddress recipient = peer;
        if (message instanceof AddressedEnvelope<?, ?> envelope) {
            content = envelope.content();
            if (envelope.recipient() instanceof InetSocketAddress address) {
                recipient = address;
            }
        }
        if (!(content instanceof ByteBuf bytes)) {
            throw new UnsupportedOperationException("unsupported message type: "
                    + content.getClass().getSimpleName() + " (expected: DatagramPacket, ByteBuf)");
        }
        if (recipient == null) {
            throw new NotYetConnectedException();
        }
        socket.send(ByteBufUtil.getBytes(bytes), recipient);
    }
}
