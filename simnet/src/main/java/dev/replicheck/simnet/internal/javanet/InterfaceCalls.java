package dev.replicheck.simnet.internal.javanet;

import dev.replicheck.simnet.internal.agent.Hook;
import dev.replicheck.simnet.internal.agent.Hook.At;
import dev.replicheck.simnet.internal.agent.JdkAccess;
import dev.replicheck.simnet.internal.socket.NetworkStack;
import java.lang.invoke.MethodHandle;
import java.net.InetAddress;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A host's two network interfaces: {@code eth0} with its address, and {@code lo}. */
public final class InterfaceCalls {
    private static final String TYPE = "java.net.NetworkInterface";
    private static final String LOOPBACK = "lo";
    private static final String ETHERNET = "eth0";
    private static final MethodHandle NEW_INTERFACE =
            JdkAccess.constructor(NetworkInterface.class, String.class, int.class, InetAddress[].class);

    private InterfaceCalls() {}

    @Hook(value = TYPE + "#getAll", at = At.CALL, within = TYPE)
    public static NetworkInterface[] all() {
        return new NetworkInterface[] {
            create(ETHERNET, 2, NameCalls.localHost().getAddress(), new byte[] {10, -1, -1, -1}),
            create(LOOPBACK, 1, new byte[] {127, 0, 0, 1}, null)
        };
    }

    @Hook(value = TYPE + "#getByName0", at = At.CALL, within = TYPE)
    public static @Nullable NetworkInterface named(String name) {
        return find(it -> it.getName().equals(name));
    }

    @Hook(value = TYPE + "#getByIndex0", at = At.CALL, within = TYPE)
    public static @Nullable NetworkInterface numbered(int index) {
        return find(it -> it.getIndex() == index);
    }

    @Hook(value = TYPE + "#getByInetAddress0", at = At.CALL, within = TYPE)
    public static @Nullable NetworkInterface having(InetAddress address) {
        return find(it -> it.inetAddresses().anyMatch(address::equals));
    }

    @Hook(value = TYPE + "#isUp")
    public static boolean isUp() {
        return true;
    }

    @Hook(TYPE + "#isLoopback")
    public static boolean isLoopback(NetworkInterface which) {
        return which.getName().equals(LOOPBACK);
    }

    @Hook(TYPE + "#isPointToPoint")
    public static boolean isPointToPoint() {
        return false;
    }

    @Hook(TYPE + "#supportsMulticast")
    public static boolean supportsMulticast(NetworkInterface which) {
        return !isLoopback(which);
    }

    @Hook(TYPE + "#getMTU")
    public static int mtu(NetworkInterface which) {
        return isLoopback(which) ? 65_536 : 1_500;
    }

    /** A locally administered address that holds the host's IP address. */
    @Hook(TYPE + "#getHardwareAddress")
    public static byte @Nullable [] hardwareAddress(NetworkInterface which) {
        return isLoopback(which)
                ? null
                : ByteBuffer.allocate(6)
                        .put((byte) 2)
                        .put(2, NameCalls.localHost().getAddress())
                        .array();
    }

    private static @Nullable NetworkInterface find(Predicate<NetworkInterface> test) {
        return Arrays.stream(all()).filter(test).findFirst().orElse(null);
    }

    /** Fills in what the JDK's native code would. */
    private static NetworkInterface create(String name, int index, byte[] address, byte @Nullable [] broadcast) {
        InetAddress[] addresses = {NetworkStack.addressOf(null, address)};
        InterfaceAddress[] bindings = {(InterfaceAddress) JdkAccess.create(InterfaceAddress.class)};
        JdkAccess.set(bindings[0], "address", addresses[0]);
        JdkAccess.set(bindings[0], "broadcast", broadcast == null ? null : NetworkStack.addressOf(null, broadcast));
        JdkAccess.set(bindings[0], "maskLength", (short) 8);
        Object created = JdkAccess.call(NEW_INTERFACE, name, index, addresses);
        JdkAccess.set(created, "displayName", name);
        JdkAccess.set(created, "bindings", bindings);
        JdkAccess.set(created, "childs", new NetworkInterface[0]);
        return (NetworkInterface) created;
    }
}
