package dev.replicheck.runtime.internal.link;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.wire.Address;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.Wire;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.DatagramPacket;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A node's datagram channel. A datagram is a connection's key, a number and a frame's body; one with an unknown key is
 * dropped unread.
 */
final class Datagrams extends SimpleChannelInboundHandler<DatagramPacket> {
    private static final Logger LOG = LoggerFactory.getLogger(Datagrams.class);
    private static final int BEATS_BETWEEN_PINGS = 5;
    private static final int MAX_BYTES = 1400;

    private final NodeLoop loop;
    private final Map<Long, Path> paths = new HashMap<>();
    private @Nullable Channel channel;

    Datagrams(NodeLoop loop) {
        super(DatagramPacket.class);
        this.loop = loop;
    }

    Path open(Peer peer, @Nullable Address dialled) {
        if (paths.containsKey(peer.key())) {
            throw new MalformedDataException("Its connection key is taken");
        }
        Path path = new Path(peer, dialled == null ? null : loop.environment().resolve(dialled));
        paths.put(peer.key(), path);
        path.beat();
        return path;
    }

    void close(Peer peer) {
        paths.remove(peer.key());
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        channel = context.channel();
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, DatagramPacket packet) {
        ByteBuf content = packet.content();
        Path path = content.readableBytes() > Long.BYTES ? paths.get(content.readLongLE()) : null;
        if (path != null) {
            byte[] rest = ByteBufUtil.getBytes(content);
            InetSocketAddress sender = packet.sender();
            loop.event(() -> path.receive(rest, sender));
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable thrown) {
        if (thrown instanceof IOException) {
            LOG.debug("{} lost a datagram", loop.name(), thrown);
        } else {
            loop.event(() -> loop.failed("the datagram pipeline", thrown));
        }
    }

    /** The datagrams of one connection. It drops duplicates, and those more than 64 behind the newest. */
    final class Path {

        private final Peer peer;
        private final boolean dialled;
        private @Nullable InetSocketAddress remote;
        private long sent;
        private long newest;
        private long seenBehindNewest = 1;
        private int beats;

        Path(Peer peer, @Nullable InetSocketAddress remote) {

            this.peer = peer;
            this.remote = remote;
            dialled = remote != null;
        }

        /** Returns false if the frame cannot go as a datagram: there is no way to the peer yet, or it is too large. */
        boolean send(byte[] frame) {
            if (remote == null) {
                return false;
            }
            ByteWriter header = new ByteWriter();
            header.writeLong(peer.key());
            header.writeVarLong(++sent);
            int bodyBytes = frame.length - Wire.LENGTH_BYTES;
            if (header.size() + bodyBytes > MAX_BYTES || channel == null || !channel.isActive()) {
                return false;
            }
            if (channel.isWritable()) {
                byte[] datagram = Arrays.copyOf(header.toByteArray(), header.size() + bodyBytes);
                System.arraycopy(frame, Wire.LENGTH_BYTES, datagram, header.size(), bodyBytes);
                channel.writeAndFlush(new DatagramPacket(Unpooled.wrappedBuffer(datagram), remote));
            }
            return true;
        }

        /** Tells the accepting end where we are, and keeps the way through a NAT open. */
        void beat() {
            if (dialled && beats++ % BEATS_BETWEEN_PINGS == 0) {
                send(Peer.PING);
            }
        }

        void receive(byte[] datagram, InetSocketAddress sender) {
            try {
                ByteReader in = new ByteReader(datagram);
                long number = in.readVarLong();
                Message message = Wire.read(in);
                if (!dialled && number > newest) {
                    remote = sender;
                }
                if (isFresh(number)) {
                    peer.receive(message, true);
                }
            } catch (MalformedDataException e) {
                peer.reject("In a datagram: " + e.getMessage());
            }
        }

        private boolean isFresh(long number) {
            if (number > newest) {
                seenBehindNewest = number - newest < Long.SIZE ? seenBehindNewest << (number - newest) | 1 : 1;
                newest = number;
                return true;
            }
            long bit = number > 0 && newest - number < Long.SIZE ? 1L << (newest - number) : 0;
            boolean fresh = bit != 0 && (seenBehindNewest & bit) == 0;
            seenBehindNewest |= bit;
            return fresh;
        }
    }
}
