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

/** An {@link EmbeddedChannel} on its host's ticker whose reads and writes go to a socket. */
abstract class EmbeddedEndpoint extends EmbeddedChannel {
    final NettyProcess process;
    final ReadInterest interest = new ReadInterest(this);

    EmbeddedEndpoint(@Nullable Channel parent, NettyProcess process) {
        super(EmbeddedChannel.builder()
                .parent(parent)
                .channelId(process.newChannelId())
                .ticker(HostTicker.of(process.host))
                .register(false));
        this.process = process;
        config().setAllocator(process.allocator);
    }

    abstract void closeSocket();

    /** The exception with which the network broke this channel. */
    abstract @Nullable Throwable transportError();

    /** Adds the handler and registers. */
    final void start(ChannelHandler handler) {
        process.opened(this);
        process.embedded.add(new EmbeddedChannels.Pump(process, this, this::transportError, () -> {}));
        pipeline().addLast(handler);
        try {
            register();
        } catch (Exception e) {
            throw new IllegalStateException("Could not register " + this, e);
        }
    }

    @Override
    public final boolean isOpen() {
        return super.isOpen() && process.isAlive();
    }

    @Override
    public final ChannelPromise newPromise() {
        return new SimChannelPromise(this, process);
    }

    @Override
    protected final void handleInboundMessage(Object unhandled) {
        ReferenceCountUtil.release(unhandled);
    }

    @Override
    protected final void doClose() throws Exception {
        super.doClose();
        process.closed(this);
        if (process.isAlive()) {
            closeSocket();
        }
    }

    /** The embedded kind of a stream's endpoint. */
    static final class EmbeddedStream extends EmbeddedEndpoint {
        private @Nullable StreamDriver driver;

        EmbeddedStream(NettyProcess process) {
            super(null, process);
        }

        EmbeddedStream(SimServerSocketChannel parent, StreamSocket accepted) {
            super(parent, parent.process);
            driver = new StreamDriver(process, this, interest, accepted);
        }

        static ChannelPromise dial(NettyProcess process, String hostName, int port, ChannelHandler handler) {
            EmbeddedStream channel = new EmbeddedStream(process);
            ChannelPromise promise = channel.newPromise();
            if (process.scheduler.isClosing()) {
                return new DefaultChannelPromise(channel, process.loop());
            }
            channel.start(handler);
            try {
                InetSocketAddress remote = new InetSocketAddress(Addresses.resolve(process.stack, hostName), port);
                channel.driver =
                        new StreamDriver(process, channel, channel.interest, process.stack.connect(remote, null));
                channel.driver.completeOnConnect(promise);
            } catch (IOException e) {
                // Later, as from a bootstrap: a caller that retries on failure must not recurse.
                process.loop().execute(() -> {
                    promise.tryFailure(e);
                    channel.close();
                });
            }
            return promise;
        }

        @Override
        public boolean isActive() {
            return driver != null && !driver.isConnecting() && super.isActive() && process.isAlive();
        }

        @Override
        protected void doBeginRead() {
            interest.request();
            if (driver != null) {
                driver.readSoon();
            }
        }

        @Override
        protected Object filterOutboundMessage(Object message) {
            ByteBuf bytes = StreamDriver.taken(ByteBufUtil.ensureAccessible(StreamDriver.bytesOf(message)));
            if (driver != null) {
                driver.written(bytes);
            }
            return bytes;
        }

        @Override
        protected void doWrite(ChannelOutboundBuffer messages) throws IOException {
            Objects.requireNonNull(driver).write(messages);
        }

        @Override
        void closeSocket() {
            if (driver != null) {
                driver.close(false);
            }
        }

        @Override
        @Nullable
        Throwable transportError() {
            return driver == null ? null : driver.socket.error();
        }

        @Override
        protected @Nullable SocketAddress localAddress0() {
            return driver == null ? null : driver.socket.localAddress();
        }

        @Override
        protected @Nullable SocketAddress remoteAddress0() {
            return driver == null ? null : driver.socket.remoteAddress();
        }
    }

    /** The embedded kind of a datagram endpoint. */
    static final class EmbeddedDatagrams extends EmbeddedEndpoint {
        private final DatagramDriver driver;

        EmbeddedDatagrams(NettyProcess process, PacketSocket socket) {
            super(null, process);
            config().setRecvByteBufAllocator(new FixedRecvByteBufAllocator(DatagramConfig.READ_BYTES));
            driver = new DatagramDriver(process, this, interest, socket);
        }

        @Override
        public boolean isActive() {
            return super.isActive() && process.isAlive();
        }

        @Override
        protected void doBeginRead() {
            interest.request();
            driver.readSoon();
        }

        @Override
        protected Object filterOutboundMessage(Object message) {
            return DatagramDriver.taken(message);
        }

        @Override
        protected void doWrite(ChannelOutboundBuffer messages) {
            driver.write(messages, null);
        }

        @Override
        void closeSocket() {
            driver.socket.close("the socket was closed");
        }

        @Override
        @Nullable
        Throwable transportError() {
            return null;
        }

        @Override
        protected SocketAddress localAddress0() {
            return driver.socket.dialableAddress();
        }

        @Override
        protected @Nullable SocketAddress remoteAddress0() {
            return null;
        }
    }
}
