package dev.replicheck.simnet.internal.javanet;

import dev.replicheck.simnet.internal.program.ProgramThread;
import dev.replicheck.simnet.internal.socket.Datagram;
import dev.replicheck.simnet.internal.socket.Multicast;
import dev.replicheck.simnet.internal.socket.PacketSocket;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.PortUnreachableException;
import java.net.SocketException;
import java.net.StandardSocketOptions;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A UDP socket. The JDK binds it before it sends, receives or connects. */
final class DatagramDescriptor extends SocketDescriptor {
    final Multicast multicast = new Multicast();

    private @Nullable NetworkInterface device;
    private @Nullable PacketSocket socket;
    private @Nullable InetSocketAddress peer;

    DatagramDescriptor(Descriptors table, boolean dualStack) {
        super(table, dualStack);
    }

    @Override
    void bind(InetSocketAddress local) throws SocketException {
        socket = stack.bindDatagrams(local, reuse());
        socket.use(multicast);
        socket.onChange(this::changed);
        applyOptions();
    }

    @Override
    int connect(InetSocketAddress remote) throws SocketException {
        bound().connect(remote);
        peer = remote;
        return 1;
    }

    /** The interface that datagrams to a group leave by, if the program chose one. */
    @Nullable
    NetworkInterface device() {
        return device;
    }

    void sendThrough(@Nullable NetworkInterface chosen) {
        device = chosen;
        applyOptions();
    }

    void disconnect() {
        bound().disconnect();
        peer = null;
    }

    @Nullable
    Datagram receive() throws PortUnreachableException {
        return isClosed() || !bound().mayRead()
                ? null
                : ProgramThread.outside(() -> Optional.ofNullable(bound().receive()))
                        .orElse(null);
    }

    int send(NativeMemory.Buffers source, InetSocketAddress recipient) throws SocketException {
        if (Multicast.isBroadcast(recipient.getAddress()) && !(Boolean) option(StandardSocketOptions.SO_BROADCAST)) {
            throw new BindException("Permission denied");
        }
        byte[] payload = source.take(0, source.length());
        try {
            if (NameServer.listensAt(recipient)) {
                byte[] answer = NameServer.answer(payload, stack);
                if (answer != null) {
                    bound().receiveFrom(recipient, answer);
                }
            } else {
                bound().send(payload, recipient);
            }
        } catch (SocketException e) {
            throw inSystemsWords(e);
        }
        return payload.length;
    }

    @Override
    int read(NativeMemory.Buffers target) throws IOException {
        Datagram datagram = receive();
        return datagram == null ? WOULD_BLOCK : target.fill(datagram.payload());
    }

    @Override
    int write(NativeMemory.Buffers source, int skipped) throws IOException {
        return send(source, Objects.requireNonNull(peer, "The JDK writes only to a connected socket"));
    }

    @Override
    int readiness(int wanted) {
        return OUT | (socket != null && socket.canReceive() && socket.mayRead() ? IN : 0);
    }

    @Override
    void release() {
        if (socket != null) {
            socket.close("the socket was closed");
        }
    }

    @Override
    @Nullable
    InetSocketAddress boundAddress() {
        return socket == null ? null : socket.localAddress();
    }

    @Override
    int defaultBufferSize() {
        return PacketSocket.DEFAULT_BUFFER_SIZE;
    }

    @Override
    void applyOptions() {
        boolean loopback = device != null && InterfaceCalls.isLoopback(device);
        multicast.sendTo(
                loopback || (Boolean) option(StandardSocketOptions.IP_MULTICAST_LOOP),
                !loopback && number(StandardSocketOptions.IP_MULTICAST_TTL) > 0);
        if (socket != null) {
            socket.receiveBufferSize(number(StandardSocketOptions.SO_RCVBUF));
        }
    }

    @Override
    String awaited(int wanted) {
        return "a datagram on port " + localAddress().getPort();
    }

    private PacketSocket bound() {
        return Objects.requireNonNull(socket, "The JDK binds a datagram socket before it uses it");
    }
}
