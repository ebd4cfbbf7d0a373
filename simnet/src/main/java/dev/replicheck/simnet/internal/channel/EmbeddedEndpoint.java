package dev.replicheck.simnet.internal.channel;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelPromise;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.util.ReferenceCountUtil;
import org.jspecify.annotations.Nullable;

/** An {@link EmbeddedChannel} on its host's ticker whose reads and writes go to a socket. */
abstract class EmbeddedEndpoint extends EmbeddedChannel {
    final Boot boot;

    EmbeddedEndpoint(@Nullable Channel parent, Boot boot) {
        super(EmbeddedChannel.builder()
                .parent(parent)
                .channelId(boot.newChannelId())
                .ticker(boot.host.ticker())
                .register(false));
        this.boot = boot;
        config().setAllocator(boot.allocator);
    }

    abstract void closeSocket();

    /** The exception with which the network broke this channel. */
    abstract @Nullable Throwable transportError();

    /** Adds the handler and registers. */
    final void start(ChannelHandler handler) {
        boot.opened(this);
        boot.world.endpoints().pump(new EmbeddedPump(boot, this, this::transportError, () -> {}));
        pipeline().addLast(handler);
        try {
            register();
        } catch (Exception e) {
            throw new IllegalStateException("Could not register " + this, e);
        }
    }

    @Override
    public final boolean isOpen() {
        return super.isOpen() && boot.isAlive();
    }

    @Override
    public final ChannelPromise newPromise() {
        return new SimChannelPromise(this, boot);
    }

    @Override
    protected final void handleInboundMessage(Object unhandled) {
        ReferenceCountUtil.release(unhandled);
    }

    @Override
    protected final void doClose() throws Exception {
        super.doClose();
        boot.closed(this);
        if (boot.isAlive()) {
            closeSocket();
        }
    }
}
