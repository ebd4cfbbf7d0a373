package dev.replicheck.testkit.internal.network;

import dev.replicheck.simnet.internal.SimHost;
import io.netty.channel.ChannelHandler.Sharable;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.util.ReferenceCountUtil;

/** First in each pipeline: runs what a socket reports as its host's code, so that invariants are checked after it. */
@Sharable
final class HostGate extends ChannelInboundHandlerAdapter {
    private final SimHost host;
    private boolean shut;

    HostGate(SimHost host) {
        this.host = host;
    }

    /** From now on the handlers hear nothing, as after a crash. */
    void shut() {
        shut = true;
    }

    void pass(Runnable event) {
        if (shut) {
            return;
        }
        try {
            host.run(event);
        } catch (RuntimeException | Error e) {
            // Netty would only log it. Latched, it fails the test.
            host.world().escaped(host, "a socket's event", e);
        }
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        pass(context::fireChannelActive);
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        pass(context::fireChannelInactive);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (shut) {
            ReferenceCountUtil.release(message);
        } else {
            pass(() -> context.fireChannelRead(message));
        }
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        pass(context::fireChannelReadComplete);
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        pass(context::fireChannelWritabilityChanged);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        pass(() -> context.fireExceptionCaught(cause));
    }
}
