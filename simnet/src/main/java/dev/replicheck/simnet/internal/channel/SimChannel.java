package dev.replicheck.simnet.internal.channel;

import io.netty.channel.AbstractChannel;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelMetadata;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.ChannelPromise;
import io.netty.channel.DefaultChannelPipeline;
import io.netty.channel.EventLoop;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.UnresolvedAddressException;
import java.nio.channels.UnsupportedAddressTypeException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What the socket-shaped channels share. A call from the test runs as the channel's host, and its future can be
 * waited for.
 */
abstract class SimChannel<D extends Driver> extends AbstractChannel {
    private static final ChannelMetadata METADATA = new ChannelMetadata(false, 16);

    final NettyProcess process;
    final Reads reads;

    /** Null until the channel has a socket. */
    @Nullable
    D driver;

    private boolean closed;
    private @Nullable ChannelPromise closeFuture;

    SimChannel(@Nullable Channel parent, NettyProcess process) {
        super(parent, process.newChannelId());
        this.process = process;
        reads = new Reads(this, process.allocator);
    }

    /** Refuses what NIO refuses: a channel looks no name up. */
    static InetSocketAddress checked(SocketAddress address) {
        if (!(address instanceof InetSocketAddress inet)) {
            throw new UnsupportedAddressTypeException();
        }
        if (inet.isUnresolved()) {
            throw new UnresolvedAddressException();
        }
        return inet;
    }

    void closeSocket() {
        if (driver != null) {
            driver.close();
        }
    }

    @Override
    protected final DefaultChannelPipeline newChannelPipeline() {
        return new DefaultChannelPipeline(this) {
            @Override
            protected void onUnhandledInboundException(Throwable cause) {
                process.unhandled(cause, driver == null ? null : driver.error());
            }
        };
    }

    @Override
    protected final boolean isCompatible(EventLoop loop) {
        return loop instanceof SimEventLoop simLoop && simLoop.process == process;
    }

    @Override
    protected final void doRegister(ChannelPromise promise) {
        process.opened(this);
        promise.setSuccess();
    }

    @Override
    protected final void doDeregister() {
        reads.withdraw();
    }

    @Override
    protected final void doBeginRead() {
        if (isRegistered()) {
            reads.request();
            if (driver != null) {
                driver.readSoon();
            }
        }
    }

    @Override
    protected final void doClose() {
        if (closed) {
            return;
        }
        closed = true;
        reads.withdraw();
        process.closed(this);
        if (process.isAlive()) {
            closeSocket();
        }
    }

    @Override
    public final boolean isOpen() {
        return !closed && process.isAlive();
    }

    @Override
    public ChannelMetadata metadata() {
        return METADATA;
    }

    @Override
    public boolean isActive() {
        return driver != null && !driver.isConnecting() && isOpen();
    }

    @Override
    protected void doWrite(ChannelOutboundBuffer messages) throws IOException {
        Objects.requireNonNull(driver).write(messages);
    }

    /** Netty's own two would keep their first answers. */
    @Override
    public final @Nullable InetSocketAddress localAddress() {
        return localAddress0();
    }

    @Override
    public final @Nullable InetSocketAddress remoteAddress() {
        return remoteAddress0();
    }

    @Override
    protected @Nullable InetSocketAddress localAddress0() {
        return driver == null ? null : driver.localAddress();
    }

    @Override
    protected final @Nullable InetSocketAddress remoteAddress0() {
        return driver == null ? null : driver.remoteAddress();
    }

    @Override
    public final ChannelPromise newPromise() {
        return new SimChannelPromise(this, process);
    }

    @Override
    public final ChannelFuture closeFuture() {
        if (closeFuture == null) {
            ChannelPromise promise = new ClosePromise(this, process);
            closeFuture = promise;
            if (super.closeFuture().isDone()) {
                promise.setSuccess();
            } else {
                super.closeFuture().addListener(done -> promise.setSuccess());
            }
        }
        return closeFuture;
    }

    /** Runs a call as the process, from wherever it comes. No handler of a crashed process hears of it. */
    final ChannelFuture enter(Runnable call, ChannelPromise promise) {
        if (process.isRunning()) {
            call.run();
        } else if (process.isAlive()) {
            process.host.call(call);
        } else if (!promise.isVoid()) {
            promise.tryFailure(new ClosedChannelException());
        }
        return promise;
    }

    @Override
    public final Channel flush() {
        if (process.isRunning()) {
            pipeline().flush();
        } else {
            enter(pipeline()::flush, voidPromise());
        }
        return this;
    }

    @Override
    public final ChannelFuture bind(SocketAddress local) {
        return bind(local, newPromise());
    }

    @Override
    public final ChannelFuture bind(SocketAddress local, ChannelPromise promise) {
        return enter(() -> pipeline().bind(local, promise), promise);
    }

    @Override
    public final ChannelFuture connect(SocketAddress remote) {
        return connect(remote, newPromise());
    }

    @Override
    public final ChannelFuture connect(SocketAddress remote, ChannelPromise promise) {
        return enter(() -> pipeline().connect(remote, promise), promise);
    }

    @Override
    public final ChannelFuture connect(SocketAddress remote, SocketAddress local) {
        return connect(remote, local, newPromise());
    }

    @Override
    public final ChannelFuture connect(SocketAddress remote, SocketAddress local, ChannelPromise promise) {
        return enter(() -> pipeline().connect(remote, local, promise), promise);
    }

    @Override
    public final ChannelFuture disconnect() {
        return disconnect(newPromise());
    }

    @Override
    public final ChannelFuture disconnect(ChannelPromise promise) {
        return enter(() -> pipeline().disconnect(promise), promise);
    }

    @Override
    public final ChannelFuture close() {
        return close(newPromise());
    }

    @Override
    public final ChannelFuture close(ChannelPromise promise) {
        return process.isRunning()
                ? pipeline().close(promise)
                : enter(() -> pipeline().close(promise), promise);
    }

    @Override
    public final ChannelFuture deregister() {
        return deregister(newPromise());
    }

    @Override
    public final ChannelFuture deregister(ChannelPromise promise) {
        return enter(() -> pipeline().deregister(promise), promise);
    }

    @Override
    public final ChannelFuture write(Object message) {
        return write(message, newPromise());
    }

    @Override
    public final ChannelFuture write(Object message, ChannelPromise promise) {
        return process.isRunning()
                ? pipeline().write(message, promise)
                : enter(() -> pipeline().write(message, promise), promise);
    }

    @Override
    public final ChannelFuture writeAndFlush(Object message) {
        return writeAndFlush(message, newPromise());
    }

    @Override
    public final ChannelFuture writeAndFlush(Object message, ChannelPromise promise) {
        return process.isRunning()
                ? pipeline().writeAndFlush(message, promise)
                : enter(() -> pipeline().writeAndFlush(message, promise), promise);
    }

    /** A channel's {@code closeFuture()}, on which a {@code main} method often waits for ever. */
    private static final class ClosePromise extends SimChannelPromise {
        ClosePromise(Channel channel, NettyProcess process) {
            super(channel, process);
            setUncancellable();
        }

        @Override
        public ChannelPromise await() {
            if (!isDone() && process.scheduler.current() != null && !process.scheduler.inEvent()) {
                throw new IllegalStateException(
                        "A start-up function cannot wait for closeFuture(), since the test goes on"
                                + " only when it returns. Return once the port is bound, and do any clean-up in"
                                + " closeFuture().addListener(...).");
            }
            return super.await();
        }
    }
}
