package dev.replicheck.simnet.internal.channel;

import dev.replicheck.simnet.internal.socket.StreamSocket;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.ChannelPromise;
import io.netty.channel.DefaultChannelPromise;
import java.io.IOException;
import java.net.SocketAddress;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The embedded kind of a stream's endpoint. */
final class EmbeddedStream extends EmbeddedEndpoint {
    private @Nullable StreamDriver driver;

    EmbeddedStream(NettyProcess process) {
        super(null, process);
    }

    EmbeddedStream(SimServerSocketChannel parent, StreamSocket accepted) {
        super(parent, parent.process);
        driver = new StreamDriver(process, this, accepted);
    }

    static ChannelPromise dial(NettyProcess process, SocketAddress remote, ChannelHandler handler) {
        EmbeddedStream channel = new EmbeddedStream(process);
        ChannelPromise promise = channel.newPromise();
        if (process.scheduler.isClosing()) {
            return new DefaultChannelPromise(channel, process.loop());
        }
        channel.start(handler);
        try {
            channel.driver = new StreamDriver(process, channel, process.stack.connect(remote, 0));
            channel.driver.completeOnConnect(promise);
        } catch (IOException e) {
            // Later, as from a bootstrap: a caller that retries on failure must not recurse.
            process.loop().execute(() -> {
                promise.tryFailure(e);
                channel.close();
            });
        }
        return promise;
    }

    @Override
    public boolean isActive() {
        return driver != null && !driver.isConnecting() && super.isActive() && process.isAlive();
    }

    @Override
    protected void doBeginRead() {
        if (driver != null) {
            driver.requestRead();
        }
    }

    @Override
    protected Object filterOutboundMessage(Object message) {
        ByteBuf bytes = StreamDriver.taken(ByteBufUtil.ensureAccessible(StreamDriver.bytesOf(message)));
        if (driver != null) {
            driver.written(bytes);
        }
        return bytes;
    }

    @Override
    protected void doWrite(ChannelOutboundBuffer messages) throws IOException {
        Objects.requireNonNull(driver).write(messages);
    }

    @Override
    void closeSocket() {
        if (driver != null) {
            driver.close(false);
        }
    }

    @Override
    @Nullable
    Throwable transportError() {
        return driver == null ? null : driver.socket.error();
    }

    @Override
    protected @Nullable SocketAddress localAddress0() {
        return driver == null ? null : driver.socket.localAddress();
    }

    @Override
    protected @Nullable SocketAddress remoteAddress0() {
        return driver == null ? null : driver.socket.remoteAddress();
    }
}
