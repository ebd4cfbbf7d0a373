package dev.replicheck.simnet.internal.channel;

import dev.replicheck.simnet.internal.socket.PacketSocket;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.FixedRecvByteBufAllocator;
import java.net.SocketAddress;
import org.jspecify.annotations.Nullable;

/** The embedded kind of a datagram endpoint. */
final class EmbeddedDatagrams extends EmbeddedEndpoint {
    private final DatagramDriver driver;

    EmbeddedDatagrams(NettyProcess process, PacketSocket socket) {
        super(null, process);
        config().setRecvByteBufAllocator(new FixedRecvByteBufAllocator(DatagramConfig.READ_BYTES));
        driver = new DatagramDriver(process, this, socket);
    }

    @Override
    public boolean isActive() {
        return super.isActive() && process.isAlive();
    }

    @Override
    protected void doBeginRead() {
        driver.requestRead();
    }

    @Override
    protected void doWrite(ChannelOutboundBuffer messages) {
        driver.write(messages, null);
    }

    @Override
    void closeSocket() {
        driver.socket.close("the socket was closed");
    }

    @Override
    @Nullable
    Throwable transportError() {
        return null;
    }

    @Override
    protected SocketAddress localAddress0() {
        return driver.socket.localAddress();
    }

    @Override
    protected @Nullable SocketAddress remoteAddress0() {
        return null;
    }
}
