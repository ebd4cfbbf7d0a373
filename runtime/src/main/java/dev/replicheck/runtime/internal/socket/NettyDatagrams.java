package dev.replicheck.runtime.internal.socket;

import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.DatagramPacket;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A Netty channel as a node's port for datagrams. */
public final class NettyDatagrams {
    private static final Logger LOG = LoggerFactory.getLogger(NettyDatagrams.class);

    private @Nullable Channel channel;

    /** Returns the handler for the channel. */
    public ChannelHandler handler(BiConsumer<byte[], InetSocketAddress> receiver) {
        return new SimpleChannelInboundHandler<>(DatagramPacket.class) {
            @Override
            public void handlerAdded(ChannelHandlerContext context) {
                channel = context.channel();
            }

            @Override
            protected void channelRead0(ChannelHandlerContext context, DatagramPacket packet) {
                receiver.accept(ByteBufUtil.getBytes(packet.content()), packet.sender());
            }

            @Override
            public void exceptionCaught(ChannelHandlerContext context, Throwable thrown) {
                if (thrown instanceof IOException) {
                    LOG.debug("{} lost a datagram", context.channel(), thrown);
                } else {
                    context.fireExceptionCaught(thrown);
                }
            }
        };
    }

    /** Sends a datagram, unless the channel is not open yet or is full. */
    public void send(byte[] datagram, InetSocketAddress to) {
        if (channel != null && channel.isActive() && channel.isWritable()) {
            channel.writeAndFlush(new DatagramPacket(Unpooled.wrappedBuffer(datagram), to));
        }
    }
}
