package dev.replicheck.testkit.internal.network;

import dev.replicheck.runtime.internal.node.ByteStream;
import dev.replicheck.runtime.internal.socket.NettyStream;
import dev.replicheck.runtime.internal.socket.NioSockets;
import dev.replicheck.runtime.internal.socket.Port;
import dev.replicheck.runtime.internal.wire.Address;
import dev.replicheck.simnet.internal.SimHost;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler.Sharable;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.EventLoop;
import io.netty.util.ReferenceCountUtil;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** One process's real sockets. Nodes go on naming each other by host, and each host stands for a free loopback port. */
final class LoopbackNetwork implements NodeNetwork {
    private final Loopback network;
    private final SimHost host;
    private final HostGate gate;
    private final NioSockets sockets;
    private boolean reading = true;
    private boolean closed;

    LoopbackNetwork(Loopback network, EventLoop loop, SimHost host) {
        this.network = network;
        this.host = host;
        gate = new HostGate(host);
        Port port = Port.forServer(host.name(), new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        sockets = new NioSockets(loop, port, this::prepare);
    }

    @Override
    public void listen(Consumer<ByteStream> onOpen) {
        sockets.listen(NettyStream.initializer(onOpen));
    }

    @Override
    public void connect(Address to, Consumer<ByteStream> onOpen, Runnable onFailure) {
        // A port that was given up is never dialled, since another process on this machine may have it by now.
        if (network.isUp(to.host())) {
            sockets.connect(resolve(to), NettyStream.initializer(onOpen), () -> gate.pass(onFailure));
        } else {
            host.schedule(0, 0, onFailure);
        }
    }

    @Override
    public void openDatagrams(BiConsumer<byte[], InetSocketAddress> receiver) {
        sockets.openDatagrams(receiver);
    }

    @Override
    public void sendDatagram(byte[] datagram, InetSocketAddress to) {
        sockets.sendDatagram(datagram, to);
    }

    @Override
    public InetSocketAddress resolve(Address address) {
        return network.latestOf(address.host()).sockets.localAddress();
    }

    @Override
    public void close() {
        closed = true;
        sockets.close();
    }

    boolean isClosed() {
        return closed;
    }

    /** Closes as the system does for a killed process: peers are told, and the process's own handlers are not. */
    void abandon() {
        gate.shut();
        close();
    }

    /** Leaves data in the system's buffers while the host is paused or has stopped reading. */
    void followHost() {
        if (reading != (host.machine().isResponsive() && host.machine().isReading())) {
            reading = !reading;
            sockets.channels().forEach(channel -> channel.config().setAutoRead(reading));
        }
    }

    private void prepare(Channel channel) {
        channel.config().setAutoRead(reading);
        channel.pipeline().addLast(gate);
    }

    /** First in each pipeline: runs what a socket reports as its host's code, so that invariants are checked after it. */
    @Sharable
    private static final class HostGate extends ChannelInboundHandlerAdapter {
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
                host.world().scheduler().escaped(host.machine(), "a socket's event", e);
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
}
