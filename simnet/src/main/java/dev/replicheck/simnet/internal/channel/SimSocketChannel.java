package dev.replicheck.simnet.internal.channel;

import dev.replicheck.simnet.internal.socket.Binding;
import dev.replicheck.simnet.internal.socket.StreamSocket;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelPromise;
import io.netty.channel.socket.DefaultSocketChannelConfig;
import io.netty.channel.socket.ServerSocketChannel;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.SocketChannelConfig;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.channels.AlreadyBoundException;
import java.nio.channels.AlreadyConnectedException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ConnectionPendingException;
import java.nio.channels.NotYetConnectedException;
import org.jspecify.annotations.Nullable;

/** Stands in for {@code NioSocketChannel}. */
final class SimSocketChannel extends SimChannel<StreamDriver> implements SocketChannel {

    private final StreamOptions options = StreamOptions.create();
    private final SocketChannelConfig config = new DefaultSocketChannelConfig(this, options);

    /** Made on first use, which is inside the constructor of the superclass. */
    private @Nullable DirectWrites writes;

    /** A port that was bound and is not yet connected. */
    private @Nullable Binding bound;

    private boolean outputShut;

    SimSocketChannel(NettyProcess process) {
        this(null, process);
    }

    SimSocketChannel(SimServerSocketChannel parent, StreamSocket accepted) {
        this(parent, parent.process);
        config.setReceiveBufferSize(parent.config().getReceiveBufferSize());
        attach(accepted);
    }

    private SimSocketChannel(@Nullable ServerSocketChannel parent, NettyProcess process) {
        super(parent, process);
        config.setAllocator(process.allocator);
    }

    private StreamDriver attach(StreamSocket socket) {
        driver = new StreamDriver(process, this, reads, socket);
        options.applyTo(socket);
        unsafe().attach(driver);
        return driver;
    }

    @Override
    protected AbstractUnsafe newUnsafe() {
        return new SocketUnsafe();
    }

    @Override
    public DirectWrites unsafe() {
        if (writes == null) {
            writes = new DirectWrites(this, super.unsafe(), ((SocketUnsafe) super.unsafe())::writeFlushed);
        }
        return writes;
    }

    @Override
    public boolean isWritable() {
        return unsafe().isWritable();
    }

    private final class SocketUnsafe extends AbstractUnsafe {
        void writeFlushed() {
            flush0();
        }

        @Override
        public void connect(SocketAddress remote, @Nullable SocketAddress local, ChannelPromise promise) {
            if (promise.isDone() || !ensureOpen(promise)) {
                return;
            }
            if (driver != null && driver.isConnecting()) {
                promise.tryFailure(new ConnectionPendingException());
                return;
            }
            try {
                if (local != null) {
                    doBind(local);
                }
                InetSocketAddress target = checked(remote);
                if (driver != null) {
                    throw new AlreadyConnectedException();
                }
                StreamSocket socket = process.stack.connect(target, bound);
                bound = null;
                attach(socket).completeOnConnect(promise);
            } catch (IOException | IllegalStateException | IllegalArgumentException e) {
                promise.tryFailure(annotateConnectException(e, remote));
                close(voidPromise());
            }
        }
    }

    @Override
    protected void doBind(SocketAddress local) throws IOException {
        if (bound != null || driver != null) {
            throw new AlreadyBoundException();
        }
        bound = process.stack.bindStream(checked(local), new Binding.Reuse(options.getReuseAddress(), false));
    }

    @Override
    protected Object filterOutboundMessage(Object message) {
        if (!(message instanceof ByteBuf)) {
            String type = message.getClass().getSimpleName();
            process.scheduler
                    .trace()
                    .remark(process.host.name(), null, "could not write a " + type + ": no encoder made bytes of it");
        }
        return StreamDriver.bytesOf(message);
    }

    @Override
    protected void doShutdownOutput() throws ClosedChannelException {
        connectedDriver().socket.shutdownOutput();
        outputShut = true;
    }

    private StreamDriver connectedDriver() throws ClosedChannelException {
        if (!isOpen()) {
            throw new ClosedChannelException();
        } else if (driver == null || driver.isConnecting()) {
            throw new NotYetConnectedException();
        }
        return driver;
    }

    @Override
    protected void doDisconnect() {
        doClose();
    }

    @Override
    void closeSocket() {
        super.closeSocket();
        if (bound != null) {
            bound.release();
        }
        unsafe().spill();
    }

    @Override
    public boolean isInputShutdown() {
        return driver == null || driver.isInputShut() || !isActive();
    }

    @Override
    public boolean isOutputShutdown() {
        return outputShut || !isActive();
    }

    @Override
    public boolean isShutdown() {
        return isInputShutdown() && isOutputShutdown();
    }

    @Override
    public ChannelFuture shutdownInput() {
        return shutdownInput(newPromise());
    }

    @Override
    public ChannelFuture shutdownInput(ChannelPromise promise) {
        Runnable shutDown = () -> {
            try {
                connectedDriver().shutInput();
                promise.trySuccess();
            } catch (ClosedChannelException | NotYetConnectedException e) {
                promise.tryFailure(e);
            }
        };
        return enter(shutDown, promise);
    }

    @Override
    public ChannelFuture shutdownOutput() {
        return shutdownOutput(newPromise());
    }

    @Override
    public ChannelFuture shutdownOutput(ChannelPromise promise) {
        Runnable shutDown = () -> {
            unsafe().spill();
            ((AbstractUnsafe) super.unsafe()).shutdownOutput(promise);
        };
        return enter(shutDown, promise);
    }

    @Override
    public ChannelFuture shutdown() {
        return shutdown(newPromise());
    }

    @Override
    public ChannelFuture shutdown(ChannelPromise promise) {
        shutdownInput();
        return shutdownOutput(promise);
    }

    @Override
    public SocketChannelConfig config() {
        return config;
    }

    @Override
    public @Nullable ServerSocketChannel parent() {
        return (ServerSocketChannel) super.parent();
    }

    @Override
    protected @Nullable InetSocketAddress localAddress0() {
        return bound != null ? bound.address() : super.localAddress0();
    }
}
