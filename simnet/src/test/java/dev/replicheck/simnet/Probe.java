package dev.replicheck.simnet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.DatagramPacket;
import io.netty.util.ReferenceCountUtil;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;

/** Writes down what reaches the end of a pipeline. */
@ChannelHandler.Sharable
public final class Probe extends ChannelInboundHandlerAdapter {
    /** Life-cycle events, user events and exceptions by class, and "read" once for each run of reads. */
    public final List<String> events = new ArrayList<>();

    public final List<String> reads = new ArrayList<>();
    public Channel channel;
    public InetSocketAddress sender;
    public Throwable error;
    public int bytes;
    public int rounds;

    public static ByteBuf bytes(String text) {
        return Unpooled.copiedBuffer(text, ISO_8859_1);
    }

    public String text() {
        return String.join("", reads);
    }

    public boolean saw(String event) {
        return events.contains(event);
    }

    @Override
    public void channelRegistered(ChannelHandlerContext context) {
        channel = context.channel();
        events.add("registered");
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        channel = context.channel();
        events.add("active");
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (message instanceof DatagramPacket packet) {
            sender = packet.sender();
        }
        ByteBuf content = message instanceof DatagramPacket packet ? packet.content() : (ByteBuf) message;
        bytes += content.readableBytes();
        reads.add(content.toString(ISO_8859_1));
        ReferenceCountUtil.release(message);
        if (events.isEmpty() || !events.get(events.size() - 1).equals("read")) {
            events.add("read");
        }
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        rounds++;
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        events.add(context.channel().isWritable() ? "writable" : "unwritable");
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        events.add(event.getClass().getSimpleName());
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        error = cause;
        events.add(cause.getClass().getSimpleName());
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        events.add("inactive");
    }

    @Override
    public void channelUnregistered(ChannelHandlerContext context) {
        events.add("unregistered");
    }
}
