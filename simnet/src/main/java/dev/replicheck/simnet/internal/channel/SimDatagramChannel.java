package dev.replicheck.simnet.internal.channel;

import io.netty.channel.ChannelMetadata;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.ChannelPromise;
import io.netty.channel.socket.DatagramChannelConfig;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.channels.AlreadyBoundException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Stands in for {@code NioDatagramChannel}. */
final class SimDatagramChannel extends SimChannel implements UnicastChannel {
    private static final ChannelMetadata METADATA = new ChannelMetadata(true, 16);

    private final DatagramChannelConfig config = new DatagramConfig(this);
    private @Nullable DatagramDriver driver;
    private @Nullable InetSocketAddress peer;

    SimDatagramChannel(NettyProcess process) {
        super(null, process);
        config.setAllocator(process.allocator);
    }

    @Override
    protected void doBind(SocketAddress local) throws IOException {
        if (driver != null) {
            throw new AlreadyBoundException();
        }
        driver = new DatagramDriver(process, this, process.stack.bindDatagrams(local));
        driver.socket.receiveBufferSize(config.getReceiveBufferSize());
    }

    @Override
    protected AbstractUnsafe newUnsafe() {
        return new AbstractUnsafe() {
            @Override
            public void connect(SocketAddress remote, @Nullable SocketAddress local, ChannelPromise promise) {
                if (!promise.setUncancellable() || !ensureOpen(promise)) {
                    return;
                }
                boolean wasActive = isActive();
                try {
                    InetSocketAddress target = process.stack.resolved(remote);
                    if (local != null || driver == null) {
                        doBind(local != null ? local : process.stack.address(0));
                    }
                    talkOnlyTo(target);
                } catch (IOException | IllegalStateException | IllegalArgumentException e) {
                    promise.tryFailure(e);
                    close(voidPromise());
                    return;
                }
                promise.trySuccess();
                if (!wasActive) {
                    pipeline().fireChannelActive();
                }
            }
        };
    }

    private void talkOnlyTo(@Nullable InetSocketAddress target) {
        peer = target;
        if (driver != null) {
            driver.socket.connect(target);
        }
    }

    @Override
    protected void doDisconnect() {
        talkOnlyTo(null);
    }

    @Override
    protected void doBeginRead() {
        if (driver != null) {
            driver.socket.receiveBufferSize(config.getReceiveBufferSize());
            driver.requestRead();
        }
    }

    @Override
    protected void doWrite(ChannelOutboundBuffer messages) {
        Objects.requireNonNull(driver).write(messages, peer);
    }

    @Override
    void closeSocket() {
        if (driver != null) {
            driver.socket.close("the socket was closed");
        }
    }

    @Override
    public boolean isActive() {
        return driver != null && isOpen();
    }

    @Override
    public boolean isConnected() {
        return peer != null;
    }

    @Override
    public DatagramChannelConfig config() {
        return config;
    }

    @Override
    public ChannelMetadata metadata() {
        return METADATA;
    }

    @Override
    public @Nullable InetSocketAddress localAddress() {
        return localAddress0();
    }

    @Override
    public @Nullable InetSocketAddress remoteAddress() {
        return peer;
    }

    @Override
    protected @Nullable InetSocketAddress localAddress0() {
        return driver == null ? null : driver.socket.localAddress();
    }

    @Override
    protected @Nullable InetSocketAddress remoteAddress0() {
        return peer;
    }
}
