package dev.replicheck.specs.netty;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.PrematureChannelClosureException;
import io.netty.handler.timeout.ReadTimeoutException;
import java.io.IOException;

/** Closes on the exceptions that a broken network causes. Any other goes on, and so fails the run. */
final class CloseOnDisconnect extends ChannelInboundHandlerAdapter {
    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (cause instanceof IOException
                || cause instanceof ReadTimeoutException
                || cause instanceof PrematureChannelClosureException) {
            context.close();
        } else {
            context.fireExceptionCaught(cause);
        }
    }
}
