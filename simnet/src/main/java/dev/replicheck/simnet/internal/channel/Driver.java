package dev.replicheck.simnet.internal.channel;

import io.netty.channel.ChannelOutboundBuffer;
import java.io.IOException;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/**
 * Moves messages and events between a socket and a {@link SimChannel} or an {@link EmbeddedEndpoint}, as Netty's NIO
 * transport would. As a {@link Runnable}, it hears that the socket has changed.
 */
interface Driver extends Runnable {
    /** Reads in an event of its own, if there is a reason to. */
    void readSoon();

    /** Takes the flushed messages. */
    void write(ChannelOutboundBuffer messages) throws IOException;

    void close();

    InetSocketAddress localAddress();

    default @Nullable InetSocketAddress remoteAddress() {
        return null;
    }

    default boolean isConnecting() {
        return false;
    }

    /** The exception with which the network broke the socket. */
    default @Nullable Throwable error() {
        return null;
    }
}
