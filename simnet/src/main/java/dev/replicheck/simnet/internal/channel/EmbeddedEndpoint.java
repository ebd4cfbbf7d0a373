package dev.replicheck.simnet.internal.channel;

import dev.replicheck.simnet.internal.socket.PacketSocket;
import dev.replicheck.simnet.internal.socket.StreamSocket;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.ChannelPromise;
import io.netty.channel.DefaultChannelPromise;
import io.netty.channel.FixedRecvByteBufAllocator;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.util.ReferenceCountUtil;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An {@link EmbeddedChannel} on its host's ticker whose reads and writes go to a stream or a datagram socket. */
final class EmbeddedEndpoint extends EmbeddedChannel {
    private final NettyProcess process;
    private final Reads reads;
    private @Nullable Driver driver;

    private EmbeddedEndpoint(@Nullable Channel parent, NettyProcess process) {
        super(EmbeddedChannel.builder()
                .parent(parent)
                .channelId(process.newChannelId())
                .ticker(HostTicker.of(process.host))
                .register(false));
        this.process = process;
        reads = new Reads(this, process.allocator);
        config().setAllocator(process.allocator);
    }

    EmbeddedEndpoint(SimServerSocketChannel parent, StreamSocket accepted) {
        this(parent, parent.process);
        driver = new StreamDriver(process, this, reads, accepted);
    }

    EmbeddedEndpoint(NettyProcess process, PacketSocket socket) {
        this(null, process);
        config().setRecvByteBufAllocator(new FixedRecvByteBufAllocator(DatagramConfig.READ_BYTES));
        driver = new DatagramDriver(this, reads, socket);
    }

    static ChannelPromise dial(NettyProcess process, String hostName, int port, ChannelHandler handler) {
        EmbeddedEndpoint channel = new EmbeddedEndpoint(null, process);
        ChannelPromise promise = channel.newPromise();
        if (process.scheduler.isClosing()) {
            return new DefaultChannelPromise(channel, process.loop());
        }
        channel.start(handler);
        try {
            InetSocketAddress remote = new InetSocketAddress(HostResolver.resolve(process.stack, hostName), port);
            StreamDriver stream =
                    new StreamDriver(process, channel, channel.reads, process.stack.connect(remote, null));
            channel.driver = stream;
            stream.completeOnConnect(promise);
        } catch (IOException e) {
            // Later, as from a bootstrap: a caller that retries on failure must not recurse.
            process.loop().execute(() -> {
                promise.tryFailure(e);
                channel.close();
            });
        }
        return promise;
    }

    /** Adds the handler and registers. */
    void start(ChannelHandler handler) {
        process.opened(this);
        process.embedded.add(
                new EmbeddedChannels.Pump(process, this, () -> driver == null ? null : driver.error(), () -> {}));
        pipeline().addLast(handler);
        try {
            register();
        } catch (Exception e) {
            throw new IllegalStateException("Could not register " + this, e);
        }
    }

    @Override
    public boolean isOpen() {
        return super.isOpen() && process.isAlive();
    }

    @Override
    public boolean isActive() {
        return driver != null && !driver.isConnecting() && super.isActive() && process.isAlive();
    }

    @Override
    public ChannelPromise newPromise() {
        return new SimChannelPromise(this, process);
    }

    @Override
    protected void doBeginRead() {
        reads.request();
        if (driver != null) {
            driver.readSoon();
        }
    }

    @Override
    protected void handleInboundMessage(Object unhandled) {
        ReferenceCountUtil.release(unhandled);
    }

    @Override
    protected Object filterOutboundMessage(Object message) {
        if (driver instanceof DatagramDriver) {
            return DatagramDriver.taken(message);
        }
        ByteBuf bytes = StreamDriver.taken(ByteBufUtil.ensureAccessible(StreamDriver.bytesOf(message)));
        if (driver instanceof StreamDriver stream) {
            stream.written(bytes);
        }
        return bytes;
    }

    @Override
    protected void doWrite(ChannelOutboundBuffer messages) throws IOException {
        Objects.requireNonNull(driver).write(messages);
    }

    @Override
    protected void doClose() throws Exception {
        super.doClose();
        process.closed(this);
        if (driver != null && process.isAlive()) {
            driver.close();
        }
    }

    @Override
    protected @Nullable SocketAddress localAddress0() {
        return driver == null ? null : driver.localAddress();
    }

    @Override
    protected @Nullable SocketAddress remoteAddress0() {
        return driver == null ? null : driver.remoteAddress();
    }
}
