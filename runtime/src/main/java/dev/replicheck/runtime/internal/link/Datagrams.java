package dev.replicheck.runtime.internal.link;

import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.internal.node.DatagramSeal;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.wire.Address;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.DatagramPacket;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A node's datagram channel. A datagram is a connection's key, a number and a frame's body, which real sockets seal. One
 * with an unknown key is dropped unread.
 */
final class Datagrams extends SimpleChannelInboundHandler<DatagramPacket> {
    private static final Logger LOG = LoggerFactory.getLogger(Datagrams.class);

    private final NodeLoop loop;
    private final Map<Long, DatagramPath> paths = new HashMap<>();
    private @Nullable Channel channel;

    Datagrams(NodeLoop loop) {
        super(DatagramPacket.class);
        this.loop = loop;
    }

    DatagramPath open(Peer peer, @Nullable DatagramSeal seal, @Nullable Address dialled) {
        if (paths.containsKey(peer.key())) {
            throw new MalformedDataException("Its connection key is taken");
        }
        DatagramPath path = new DatagramPath(
                this, peer, seal, dialled == null ? null : loop.environment().resolve(dialled));
        paths.put(peer.key(), path);
        path.ping();
        return path;
    }

    void send(byte[] datagram, InetSocketAddress to) {
        if (channel != null && channel.isActive() && channel.isWritable()) {
            channel.writeAndFlush(new DatagramPacket(Unpooled.wrappedBuffer(datagram), to));
        }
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
        DatagramPath path = content.readableBytes() > Long.BYTES ? paths.get(content.readLongLE()) : null;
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
}
