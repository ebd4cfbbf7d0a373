package dev.replicheck.simnet.internal.channel;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelPromise;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.util.ReferenceCountUtil;
import org.jspecify.annotations.Nullable;

/** An {@link EmbeddedChannel} on its host's ticker whose reads and writes go to a socket. */
abstract class EmbeddedEndpoint extends EmbeddedChannel {
    final NettyProcess process;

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
}
