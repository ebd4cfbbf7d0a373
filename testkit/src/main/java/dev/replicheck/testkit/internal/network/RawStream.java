package dev.replicheck.testkit.internal.network;

import dev.replicheck.simnet.internal.SimHost;
import dev.replicheck.testkit.cluster.RawConnection;
import dev.replicheck.testkit.internal.run.Run;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A bare stream from a host that is no part of the cluster. */
public final class RawStream extends SimpleChannelInboundHandler<ByteBuf> implements RawConnection {
    private static final String HOST = "stranger";

    private final SimHost host;
    private final ByteArrayOutputStream received = new ByteArrayOutputStream();
    private final List<Consumer<Channel>> waiting = new ArrayList<>();
    private @Nullable Channel channel;
    private boolean closed;

    private RawStream(SimHost host) {
        this.host = host;
    }

    public static RawConnection connect(Run run, String server) {
        SimHost host = run.world().host(HOST);
        run.retire(host);
        RawStream stream = new RawStream(host);
        host.run(() ->
                NodeNetwork.of(run, host).connect(NodeNetwork.addressOf(server), stream, () -> stream.closed = true));
        return stream;
    }

    @Override
    public void send(byte[] bytes) {
        byte[] copy = bytes.clone();
        whenOpen(open -> open.writeAndFlush(Unpooled.wrappedBuffer(copy)));
    }

    @Override
    public byte[] received() {
        return received.toByteArray();
    }

    @Override
    public boolean isClosed() {
        return closed;
    }

    @Override
    public void close() {
        whenOpen(Channel::close);
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        channel = context.channel();
        waiting.forEach(use -> use.accept(context.channel()));
        waiting.clear();
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, ByteBuf bytes) {
        received.writeBytes(ByteBufUtil.getBytes(bytes));
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        closed = true;
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        // A server that closes with bytes unread resets the connection, which is one more way to be turned away.
        if (cause instanceof IOException) {
            context.close();
        } else {
            context.fireExceptionCaught(cause);
        }
    }

    private void whenOpen(Consumer<Channel> use) {
        Channel open = channel;
        if (open == null) {
            waiting.add(use);
        } else {
            host.run(() -> use.accept(open));
        }
    }
}
