package dev.replicheck.simnet.internal.channel;

import dev.replicheck.simnet.internal.socket.Binding;
import dev.replicheck.simnet.internal.socket.ListeningSocket;
import dev.replicheck.simnet.internal.socket.StreamSocket;
import io.netty.channel.Channel;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.ChannelPromise;
import io.netty.channel.RecvByteBufAllocator;
import io.netty.channel.socket.DefaultServerSocketChannelConfig;
import io.netty.channel.socket.ServerSocketChannel;
import io.netty.channel.socket.ServerSocketChannelConfig;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.SocketAddress;
import java.nio.channels.AlreadyBoundException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;

/** Stands in for {@code NioServerSocketChannel}. */
final class SimServerSocketChannel extends SimChannel<Driver> implements ServerSocketChannel {
    private static final int JDK_BACKLOG = 50;

    private final ServerSocketChannelConfig config =
            new DefaultServerSocketChannelConfig(this, ListenerOptions.create());
    private final BiFunction<SimServerSocketChannel, StreamSocket, Channel> children;

    SimServerSocketChannel(NettyProcess process, BiFunction<SimServerSocketChannel, StreamSocket, Channel> children) {
        super(null, process);
        this.children = children;
        config.setAllocator(process.allocator);
    }

    @Override
    protected void doBind(SocketAddress local) throws IOException {
        if (driver != null) {
            throw new AlreadyBoundException();
        }
        Binding.Reuse reuse = new Binding.Reuse(config.isReuseAddress(), false);
        // Netty's default is the machine's limit, which must not change a run.
        int backlog = config.getBacklog() == NetUtil.SOMAXCONN ? ListeningSocket.LONGEST_BACKLOG : config.getBacklog();
        ListeningSocket socket = process.stack.listen(
                process.stack.bindStream(checked(local), reuse), backlog < 1 ? JDK_BACKLOG : backlog);
        socket.receiveBufferSize(config.getReceiveBufferSize());
        driver = new Acceptor(socket);
        socket.onChange(driver);
    }

    @Override
    protected AbstractUnsafe newUnsafe() {
        return new AbstractUnsafe() {
            @Override
            public void connect(SocketAddress remote, SocketAddress local, ChannelPromise promise) {
                safeSetFailure(promise, new UnsupportedOperationException("A server channel cannot connect"));
            }
        };
    }

    @Override
    protected Object filterOutboundMessage(Object message) {
        throw new UnsupportedOperationException("A server channel cannot write");
    }

    @Override
    protected void doDisconnect() {
        throw new UnsupportedOperationException("A server channel cannot disconnect");
    }

    @Override
    public ServerSocketChannelConfig config() {
        return config;
    }

    private final class Acceptor implements Driver {
        private final ListeningSocket socket;

        Acceptor(ListeningSocket socket) {
            this.socket = socket;
        }

        @Override
        public void readSoon() {
            if (reads.areWanted() && socket.canAccept()) {
                socket.signalLater();
            }
        }

        @Override
        @SuppressWarnings("deprecation") // Netty's own transports count their reads by this handle.
        public void run() {
            if (!reads.areWanted() || !socket.canAccept()) {
                return;
            }
            RecvByteBufAllocator.Handle handle = reads.beginRound();
            List<Channel> round = new ArrayList<>(1);
            do {
                round.add(children.apply(SimServerSocketChannel.this, Objects.requireNonNull(socket.accept())));
                handle.incMessagesRead(1);
            } while (socket.canAccept() && handle.continueReading());
            reads.handOver(round, handle);
            reads.endRound();
            readSoon();
        }

        @Override
        public void write(ChannelOutboundBuffer messages) {
            throw new UnsupportedOperationException("A server channel cannot write");
        }

        @Override
        public void close() {
            socket.close();
        }

        @Override
        public InetSocketAddress localAddress() {
            return socket.dialableAddress();
        }
    }

    /** Holds a listener's options in the shape that Netty's config class wants. It never opens a real socket. */
    private static final class ListenerOptions extends ServerSocket {
        private int receiveBufferSize = StreamSocket.DEFAULT_BUFFER_SIZE;
        private boolean reuseAddress = true;

        private ListenerOptions() throws IOException {}

        static ListenerOptions create() {
            try {
                return new ListenerOptions();
            } catch (IOException e) {
                throw new AssertionError("An unbound server socket does no I/O", e);
            }
        }

        @Override
        public synchronized int getReceiveBufferSize() {
            return receiveBufferSize;
        }

        @Override
        public synchronized void setReceiveBufferSize(int value) {
            receiveBufferSize = StreamOptions.positive(value);
        }

        @Override
        public boolean getReuseAddress() {
            return reuseAddress;
        }

        @Override
        public void setReuseAddress(boolean value) {
            reuseAddress = value;
        }
    }
}
