package dev.replicheck.simnet.internal.channel;

import dev.replicheck.simnet.internal.socket.StreamSocket;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.util.concurrent.MockTicker;
import java.io.IOException;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** A user's own embedded channel as one end of a stream: its outbound queue is sent, and what arrives is read in. */
final class JoinedChannel {
    private final NettyProcess process;
    private final EmbeddedChannel channel;
    private final StreamSocket socket;
    private @Nullable ByteBuf unsent;

    private JoinedChannel(NettyProcess process, EmbeddedChannel channel, StreamSocket socket) {
        this.process = process;
        this.channel = channel;
        this.socket = socket;
    }

    static void attach(NettyProcess process, EmbeddedChannel channel, StreamSocket socket) {
        if (NettyVersion.HAS_TICKERS && channel.eventLoop().ticker() instanceof MockTicker) {
            channel.freezeTime();
        }
        JoinedChannel joined = new JoinedChannel(process, channel, socket);
        process.opened(channel);
        socket.onChange(() -> {
            joined.write();
            joined.read();
        });
        process.embedded.add(new EmbeddedChannels.Pump(process, channel, socket::error, joined::write));
    }

    private void read() {
        if (!channel.isOpen() || !socket.mayRead()) {
            return;
        }
        if (socket.available() > 0) {
            // Not counted: the test may well keep what it takes with readInbound().
            ByteBuf bytes = Unpooled.wrappedBuffer(socket.read(socket.available()));
            channel.pipeline().fireChannelRead(bytes).fireChannelReadComplete();
        }
        if (socket.isAtEnd()) {
            channel.close();
        } else if (socket.error() != null) {
            channel.pipeline().fireExceptionCaught(socket.error());
            channel.close();
        }
    }

    private void write() {
        Queue<Object> outbound = channel.outboundMessages();
        try {
            while (!outbound.isEmpty() && send(StreamDriver.bytesOf(outbound.element()))) {
                ((ByteBuf) outbound.remove()).release();
            }
        } catch (IOException e) {
            channel.releaseOutbound();
        }
        socket.flush();
        // The channel has told its writers that these bytes were sent, so a close waits for them.
        if (!channel.isOpen() && outbound.isEmpty()) {
            process.closed(channel);
            socket.close(false);
        }
    }

    private boolean send(ByteBuf message) throws IOException {
        // A view, since the message may be a constant that is written again.
        ByteBuf rest = unsent;
        if (rest == null) {
            socket.announce(message);
            rest = message.duplicate();
        }
        rest.skipBytes(socket.write(rest));
        unsent = rest.isReadable() ? rest : null;
        return unsent == null;
    }
}
