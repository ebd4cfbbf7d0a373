package dev.replicheck.simnet.internal.channel;

import io.netty.channel.AbstractChannel;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelPromise;
import io.netty.channel.DefaultChannelPipeline;
import io.netty.channel.EventLoop;
import java.net.SocketAddress;
import java.nio.channels.ClosedChannelException;
import org.jspecify.annotations.Nullable;

/**
 * What the socket-shaped channels share. A call from the test runs as the channel's host, and its future can be
 * waited for.
 */
abstract class SimChannel extends AbstractChannel {
    final Boot boot;

    private boolean closed;
    private @Nullable ChannelPromise closeFuture;

    SimChannel(@Nullable Channel parent, Boot boot) {
        super(parent, boot.newChannelId());
        this.boot = boot;
    }

    /** Closes the socket beneath, if there is one. */
    abstract void closeSocket();

    /** The exception with which the network broke this channel. */
    @Nullable
    Throwable transportError() {
        return null;
    }

    @Override
    protected final DefaultChannelPipeline newChannelPipeline() {
        return new DefaultChannelPipeline(this) {
            @Override
            protected void onUnhandledInboundException(Throwable cause) {
                boot.unhandled(cause, transportError());
            }
        };
    }

    @Override
    protected final boolean isCompatible(EventLoop loop) {
        return loop instanceof SimEventLoop simLoop && simLoop.boot == boot;
    }

    @Override
    protected final void doRegister(ChannelPromise promise) {
        boot.opened(this);
        promise.setSuccess();
    }

    @Override
    protected final void doClose() {
        closed = true;
        boot.closed(this);
        if (boot.isAlive()) {
            closeSocket();
        }
    }

    @Override
    public final boolean isOpen() {
        return !closed && boot.isAlive();
    }

    @Override
    public final ChannelPromise newPromise() {
        return new SimChannelPromise(this, boot);
    }

    @Override
    public final ChannelFuture closeFuture() {
        if (closeFuture == null) {
            ChannelPromise promise = new ClosePromise(this, boot);
            closeFuture = promise;
            if (super.closeFuture().isDone()) {
                promise.setSuccess();
            } else {
                super.closeFuture().addListener(done -> promise.setSuccess());
            }
        }
        return closeFuture;
    }

    /** Runs a call from outside the process. No handler of a crashed process hears of it. */
    final ChannelFuture enter(Runnable call, ChannelPromise promise) {
        if (boot.isAlive()) {
            boot.host.call(call);
        } else if (!promise.isVoid()) {
            promise.tryFailure(new ClosedChannelException());
        }
        return promise;
    }

    @Override
    public final Channel flush() {
        if (boot.isRunning()) {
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
        return boot.isRunning()
                ? pipeline().bind(local, promise)
                : enter(() -> pipeline().bind(local, promise), promise);
    }

    @Override
    public final ChannelFuture connect(SocketAddress remote) {
        return connect(remote, newPromise());
    }

    @Override
    public final ChannelFuture connect(SocketAddress remote, ChannelPromise promise) {
        return boot.isRunning()
                ? pipeline().connect(remote, promise)
                : enter(() -> pipeline().connect(remote, promise), promise);
    }

    @Override
    public final ChannelFuture connect(SocketAddress remote, SocketAddress local) {
        return connect(remote, local, newPromise());
    }

    @Override
    public final ChannelFuture connect(SocketAddress remote, SocketAddress local, ChannelPromise promise) {
        return boot.isRunning()
                ? pipeline().connect(remote, local, promise)
                : enter(() -> pipeline().connect(remote, local, promise), promise);
    }

    @Override
    public final ChannelFuture disconnect() {
        return disconnect(newPromise());
    }

    @Override
    public final ChannelFuture disconnect(ChannelPromise promise) {
        return boot.isRunning()
                ? pipeline().disconnect(promise)
                : enter(() -> pipeline().disconnect(promise), promise);
    }

    @Override
    public final ChannelFuture close() {
        return close(newPromise());
    }

    @Override
    public final ChannelFuture close(ChannelPromise promise) {
        return boot.isRunning()
                ? pipeline().close(promise)
                : enter(() -> pipeline().close(promise), promise);
    }

    @Override
    public final ChannelFuture deregister() {
        return deregister(newPromise());
    }

    @Override
    public final ChannelFuture deregister(ChannelPromise promise) {
        return boot.isRunning()
                ? pipeline().deregister(promise)
                : enter(() -> pipeline().deregister(promise), promise);
    }

    @Override
    public final ChannelFuture write(Object message) {
        return write(message, newPromise());
    }

    @Override
    public final ChannelFuture write(Object message, ChannelPromise promise) {
        return boot.isRunning()
                ? pipeline().write(message, promise)
                : enter(() -> pipeline().write(message, promise), promise);
    }

    @Override
    public final ChannelFuture writeAndFlush(Object message) {
        return writeAndFlush(message, newPromise());
    }

    @Override
    public final ChannelFuture writeAndFlush(Object message, ChannelPromise promise) {
        return boot.isRunning()
                ? pipeline().writeAndFlush(message, promise)
                : enter(() -> pipeline().writeAndFlush(message, promise), promise);
    }
}
