package dev.replicheck.runtime.internal.socket;

import dev.replicheck.runtime.internal.node.UntrustedPeerException;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.ssl.NotSslRecordException;
import io.netty.handler.ssl.SslHandshakeCompletionEvent;
import java.io.IOException;
import java.security.cert.CertificateException;
import org.jspecify.annotations.Nullable;

/** Stands behind TLS, and turns its failures into what a node understands: a peer not to be trusted, or a broken stream. */
final class TlsFailures extends ChannelInboundHandlerAdapter {
    private final boolean dialled;

    TlsFailures(boolean dialled) {
        this.dialled = dialled;
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        String reason = dialled && event instanceof SslHandshakeCompletionEvent done ? distrust(done.cause()) : null;
        if (reason != null) {
            context.fireExceptionCaught(new UntrustedPeerException(reason));
        }
        context.fireUserEventTriggered(event);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable thrown) {
        context.fireExceptionCaught(thrown instanceof IOException ? thrown : new IOException(thrown));
    }

    private static @Nullable String distrust(@Nullable Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof NotSslRecordException) {
                return "It does not speak TLS: it was started without tls(...), or runs Replicheck 0.1.0";
            }
            if (cause instanceof CertificateException) {
                return "Its certificate is not trusted: " + cause.getMessage();
            }
        }
        return null;
    }
}
