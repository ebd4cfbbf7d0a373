package dev.replicheck.simnet.internal.javanet;

import dev.replicheck.simnet.internal.agent.Hook;
import dev.replicheck.simnet.internal.agent.Hook.At;
import dev.replicheck.simnet.internal.program.ProgramThread;
import dev.replicheck.simnet.internal.socket.Datagram;
import java.io.FileDescriptor;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.PortUnreachableException;
import java.net.ProtocolFamily;
import java.net.SocketException;
import java.net.SocketOption;
import java.net.StandardSocketOptions;
import java.nio.channels.Channel;
import org.jspecify.annotations.Nullable;

/**
 * The system calls that make, bind and connect sockets. Each stands in for the native method of its name, whose
 * signature changes far less between JDKs than the Java code around it.
 */
public final class SocketCalls {
    private static final String NET = "sun.nio.ch.Net";
    private static final String NIO = "sun.nio.ch.";
    private static final String DATAGRAMS = "sun.nio.ch.DatagramChannelImpl";
    private static final int SHUT_INPUT = 0;
    private static final int SHUT_OUTPUT = 1;

    private SocketCalls() {}

    /** A host has both loopback addresses, whatever the machine has. */
    @Hook(NET + "#isIPv6Available")
    public static boolean isIpv6Available() {
        return !Boolean.getBoolean("java.net.preferIPv4Stack");
    }

    @Hook(value = NET + "#socket0", at = At.CALL, within = NET)
    public static int socket(boolean dualStack, boolean stream, boolean reuseAddress, boolean fastLoopback)
            throws IOException {
        Descriptors table = Descriptors.current();
        SocketDescriptor socket =
                stream ? new StreamDescriptor(table, dualStack) : new DatagramDescriptor(table, dualStack);
        socket.setOption(StandardSocketOptions.SO_REUSEADDR, reuseAddress);
        return table.add(socket);
    }

    @Hook(value = "sun.nio.ch.InheritedChannel#getChannel", optional = true)
    public static @Nullable Channel inheritedChannel() {
        return null;
    }

    @Hook(value = NET + "#bind0", at = At.CALL, within = NET)
    public static void bind(FileDescriptor handle, boolean dualStack, boolean exclusive, InetAddress address, int port)
            throws IOException {
        SocketDescriptor socket = socketOf(handle);
        socket.requireFamilyOf(address);
        try {
            socket.bind(new InetSocketAddress(address, port));
        } catch (SocketException e) {
            throw socket.inSystemsWords(e);
        }
    }

    @Hook(value = NET + "#listen", at = At.CALL, within = NIO)
    public static void listen(FileDescriptor handle, int backlog) throws IOException {
        try {
            streamOf(handle).listen(backlog);
        } catch (SocketException e) {
            throw streamOf(handle).inSystemsWords(e);
        }
    }

    @Hook(value = NET + "#accept", at = At.CALL, within = NIO)
    public static int accept(FileDescriptor handle, FileDescriptor result, InetSocketAddress[] peer)
            throws IOException {
        StreamDescriptor listener = streamOf(handle);
        StreamDescriptor accepted = listener.accept();
        if (accepted != null) {
            JdkInternals.setNumber(result, listener.table.add(accepted));
            peer[0] = accepted.remoteAddress();
        }
        return listener.table.counted(accepted == null ? Descriptor.WOULD_BLOCK : 1);
    }

    @Hook(value = NET + "#connect0", at = At.CALL, within = NET)
    public static int connect(boolean dualStack, FileDescriptor handle, InetAddress address, int port)
            throws IOException {
        SocketDescriptor socket = socketOf(handle);
        socket.requireFamilyOf(address);
        try {
            return socket.connect(new InetSocketAddress(address, port));
        } catch (SocketException e) {
            throw socket.inSystemsWords(e);
        }
    }

    /** The JDK only ever passes a time-out of 0, and waits in {@code poll}. */
    @Hook(value = NET + "#pollConnect", at = At.CALL, within = NIO)
    public static boolean pollConnect(FileDescriptor handle, long millis) throws IOException {
        StreamDescriptor socket = streamOf(handle);
        return socket.table.counted(!socket.isClosed() && socket.hasConnected() ? 1 : Descriptor.WOULD_BLOCK) > 0;
    }

    @Hook(value = NET + "#shutdown", at = At.CALL, within = NIO)
    public static void shutDown(FileDescriptor handle, int how) throws IOException {
        streamOf(handle).shutDown(how != SHUT_OUTPUT, how != SHUT_INPUT);
    }

    @Hook(value = NET + "#available", at = At.CALL, within = NIO)
    public static int available(FileDescriptor handle) throws IOException {
        StreamDescriptor socket = streamOf(handle);
        if (socket.available() == 0) {
            socket.table.polledInVain();
        }
        return socket.available();
    }

    @Hook(value = NET + "#sendOOB", at = At.CALL, within = NIO)
    public static int sendUrgent(FileDescriptor handle, byte data) throws IOException {
        return streamOf(handle).sendUrgent();
    }

    @Hook(NET + "#localAddress")
    public static InetSocketAddress localAddress(FileDescriptor handle) {
        return socketOf(handle).localAddress();
    }

    @Hook(NET + "#setSocketOption")
    public static void setOption(FileDescriptor handle, ProtocolFamily family, SocketOption<?> option, Object value)
            throws IOException {
        socketOf(handle).setOption(option, value);
    }

    @Hook(NET + "#getSocketOption")
    public static Object option(FileDescriptor handle, ProtocolFamily family, SocketOption<?> option) {
        return socketOf(handle).option(option);
    }

    @Hook(value = DATAGRAMS + "#send0", at = At.CALL, within = DATAGRAMS)
    public static int send(FileDescriptor handle, long buffer, int length, long recipient, int recipientSize)
            throws IOException {
        DatagramDescriptor socket = datagramsOf(handle);
        InetSocketAddress to = NativeMemory.readAddress(recipient, recipientSize);
        return ProgramThread.outside(() -> socket.send(NativeMemory.Buffers.single(buffer, length), to));
    }

    @Hook(value = DATAGRAMS + "#receive0", at = At.CALL, within = DATAGRAMS)
    public static int receive(FileDescriptor handle, long buffer, int length, long sender, boolean connected)
            throws IOException {
        DatagramDescriptor socket = datagramsOf(handle);
        Datagram datagram;
        try {
            datagram = socket.receive();
        } catch (PortUnreachableException e) {
            if (connected) {
                throw e;
            }
            datagram = socket.receive();
        }
        if (datagram == null) {
            return socket.table.counted(Descriptor.WOULD_BLOCK);
        }
        NativeMemory.writeAddress(sender, datagram.sender());
        return socket.table.counted(NativeMemory.Buffers.single(buffer, length).fill(datagram.payload()));
    }

    @Hook(value = DATAGRAMS + "#disconnect0", at = At.CALL, within = DATAGRAMS)
    public static void disconnect(FileDescriptor handle, boolean dualStack) {
        datagramsOf(handle).disconnect();
    }

    private static SocketDescriptor socketOf(FileDescriptor handle) {
        return (SocketDescriptor) Descriptors.of(handle);
    }

    private static StreamDescriptor streamOf(FileDescriptor handle) {
        return (StreamDescriptor) Descriptors.of(handle);
    }

    static DatagramDescriptor datagramsOf(FileDescriptor handle) {
        return (DatagramDescriptor) Descriptors.of(handle);
    }
}
