package dev.replicheck.runtime.internal.socket;

import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.node.ByteStream;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.SimpleChannelInboundHandler;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A Netty channel as a node's stream. It is the last handler of the pipeline. */
public final class NettyStream extends SimpleChannelInboundHandler<ByteBuf> implements ByteStream {
    private final Channel channel;
    private final @Nullable Tls tls;
    private final Consumer<ByteStream> onOpen;
    // Null before the stream opens, and after it has ended.
    private @Nullable Listener listener;
    private boolean hasPassedBytes;

    private NettyStream(Channel channel, @Nullable Tls tls, Consumer<ByteStream> onOpen) {
        super(ByteBuf.class);
        this.channel = channel;
        this.tls = tls;
        this.onOpen = onOpen;
    }

    /** Returns a handler that makes a stream of each channel that it is added to, once that is active. */
    public static ChannelHandler initializer(Consumer<ByteStream> onOpen) {
        return initializer(null, channel -> {}, onOpen);
    }

    /** As the other, with {@code securing} to put the handlers of {@code tls} before the stream. */
    static ChannelHandler initializer(@Nullable Tls tls, Consumer<Channel> securing, Consumer<ByteStream> onOpen) {
        return new ChannelInitializer<>() {
            @Override
            protected void initChannel(Channel channel) {
                securing.accept(channel);
                channel.pipeline().addLast(new NettyStream(channel, tls, onOpen));
            }
        };
    }

    @Override
    public void setListener(Listener chosen) {
        listener = chosen;
    }

    @Override
    public void write(byte[] bytes) {
        channel.write(Unpooled.wrappedBuffer(bytes), channel.voidPromise());
    }

    @Override
    public void flush() {
        channel.flush();
    }

    @Override
    public boolean isWritable() {
        return channel.isWritable();
    }

    @Override
    public long bytesBeforeWritable() {
        return channel.bytesBeforeWritable();
    }

    @Override
    public void setReading(boolean reading) {
        channel.config().setAutoRead(reading);
    }

    @Override
    public void close() {
        listener = null;
        channel.close();
    }

    @Override
    public InetSocketAddress localAddress() {
        return internet(channel.localAddress());
    }

    @Override
    public InetSocketAddress remoteAddress() {
        return internet(channel.remoteAddress());
    }

    @Override
    public byte[] binding() {
        return tls == null ? Bytes.NONE : tls.bindingOf(channel);
    }

    // Not in handlerAdded: a first write that fails there would be taken for a failure of the channel's initializer.
    @Override
    public void channelActive(ChannelHandlerContext context) {
        onOpen.accept(this);
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, ByteBuf bytes) {
        hasPassedBytes = true;
        if (listener != null) {
            listener.onBytes(ByteBufUtil.getBytes(bytes), 0, bytes.readableBytes());
        }
    }

    // TLS holds back a record until all of it has come, which can take long on a slow link.
    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        if (!hasPassedBytes && listener != null) {
            listener.onBytes(Bytes.NONE, 0, 0);
        }
        hasPassedBytes = false;
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        if (listener != null && channel.isWritable()) {
            listener.onWritable();
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        end(null);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable thrown) {
        end(thrown);
    }

    private void end(@Nullable Throwable cause) {
        Listener last = listener;
        close();
        if (last != null) {
            last.onClosed(cause);
        }
    }

    // A channel that was reset as it opened may no longer know its addresses.
    private static InetSocketAddress internet(@Nullable SocketAddress address) {
        return address instanceof InetSocketAddress known ? known : InetSocketAddress.createUnresolved("", 0);
    }
}
