package dev.replicheck.simnet.internal.channel;

import dev.replicheck.simnet.internal.socket.Binding;
import dev.replicheck.simnet.internal.socket.NetworkStack;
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
final class SimDatagramChannel extends SimChannel<DatagramDriver> implements UnicastChannel {
    private static final ChannelMetadata METADATA = new ChannelMetadata(true, 16);

    private final DatagramConfig config = new DatagramConfig(this);

    SimDatagramChannel(NettyProcess process) {
        super(null, process);
        config.setAllocator(process.allocator);
    }

    @Override
    protected void doBind(SocketAddress local) throws IOException {
        if (driver != null) {
            throw new AlreadyBoundException();
        }
        Binding.Reuse reuse = new Binding.Reuse(config.isReuseAddress(), false);
        driver = new DatagramDriver(this, reads, process.stack.bindDatagrams(checked(local), reuse));
        config.applyTo(driver.socket);
    }

    private DatagramDriver boundDriver() throws IOException {
        if (driver == null) {
            doBind(NetworkStack.wildcard(0));
        }
        return Objects.requireNonNull(driver);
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
                    if (local != null) {
                        doBind(local);
                    }
                    InetSocketAddress target = checked(remote);
                    boundDriver().connect(target);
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

    @Override
    protected void doDisconnect() {

        if (driver != null) {
            driver.disconnect();
        }
    }

    @Override
    protected Object filterOutboundMessage(Object message) {
        return DatagramDriver.taken(message);
    }

    @Override
    protected void doWrite(ChannelOutboundBuffer messages) throws IOException {
        boundDriver().write(messages);
    }

    @Override
    public boolean isActive() {
        return (driver != null || (config.isActiveOnRegistration() && isRegistered())) && isOpen();
    }

    @Override
    public boolean isConnected() {
        return remoteAddress() != null;
    }

    @Override
    public DatagramChannelConfig config() {
        return config;
    }

    @Override
    public ChannelMetadata metadata() {
        return METADATA;
    }
}
