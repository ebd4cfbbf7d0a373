package dev.replicheck.simnet.internal.javanet;

import dev.replicheck.simnet.internal.agent.Hook;
import dev.replicheck.simnet.internal.agent.Hook.At;
import dev.replicheck.simnet.internal.socket.Multicast.Feed;
import dev.replicheck.simnet.internal.socket.NetworkStack;
import java.io.FileDescriptor;
import java.net.NetworkInterface;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The system calls of multicast. The JDK has each once with numbers for IPv4, and once with arrays for IPv6. */
public final class MulticastCalls {
    private static final String NET = "sun.nio.ch.Net";
    private static final String DATAGRAMS = "sun.nio.ch.DatagramChannelImpl";

    private MulticastCalls() {}

    @Hook(value = NET + "#joinOrDrop4", at = At.CALL, within = NET)
    public static int joinOrLeave(boolean join, FileDescriptor handle, int group, int device, int source) {
        return joinOrLeave(join, handle, bytesOf(group), 0, source == 0 ? null : bytesOf(source));
    }

    @Hook(value = NET + "#joinOrDrop6", at = At.CALL, within = NET)
    public static int joinOrLeave(
            boolean join, FileDescriptor handle, byte[] group, int device, byte @Nullable [] source) {
        if (join) {
            SocketCalls.datagramsOf(handle).multicast.join(feed(group, source));
        } else {
            SocketCalls.datagramsOf(handle).multicast.leave(feed(group, source));
        }
        return 0;
    }

    @Hook(value = NET + "#blockOrUnblock4", at = At.CALL, within = NET)
    public static int blockOrUnblock(boolean block, FileDescriptor handle, int group, int device, int source) {
        return blockOrUnblock(block, handle, bytesOf(group), 0, bytesOf(source));
    }

    @Hook(value = NET + "#blockOrUnblock6", at = At.CALL, within = NET)
    public static int blockOrUnblock(boolean block, FileDescriptor handle, byte[] group, int device, byte[] source) {
        if (block) {
            SocketCalls.datagramsOf(handle).multicast.block(feed(group, source));
        } else {
            SocketCalls.datagramsOf(handle).multicast.unblock(feed(group, source));
        }
        return 0;
    }

    @Hook(value = NET + "#setInterface4", at = At.CALL, within = DATAGRAMS)
    public static void sendThroughAddress(FileDescriptor handle, int address) {
        SocketCalls.datagramsOf(handle)
                .sendThrough(InterfaceCalls.having(NetworkStack.addressOf(null, bytesOf(address))));
    }

    @Hook(value = NET + "#setInterface6", at = At.CALL, within = DATAGRAMS)
    public static void sendThroughIndex(FileDescriptor handle, int index) {
        SocketCalls.datagramsOf(handle).sendThrough(InterfaceCalls.numbered(index));
    }

    @Hook(value = NET + "#getInterface4", at = At.CALL, within = DATAGRAMS)
    public static int addressOfInterface(FileDescriptor handle) {
        NetworkInterface device = SocketCalls.datagramsOf(handle).device();
        return device == null
                ? 0
                : ByteBuffer.wrap(device.getInetAddresses().nextElement().getAddress())
                        .getInt();
    }

    @Hook(value = NET + "#getInterface6", at = At.CALL, within = DATAGRAMS)
    public static int indexOfInterface(FileDescriptor handle) {
        NetworkInterface device = SocketCalls.datagramsOf(handle).device();
        return device == null ? 0 : device.getIndex();
    }

    private static Feed feed(byte[] group, byte @Nullable [] source) {
        return new Feed(
                NetworkStack.addressOf(null, group), source == null ? null : NetworkStack.addressOf(null, source));
    }

    private static byte[] bytesOf(int address) {
        return ByteBuffer.allocate(Integer.BYTES).putInt(address).array();
    }
}
