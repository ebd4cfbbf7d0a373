package dev.replicheck.simnet.internal.javanet;

import dev.replicheck.simnet.internal.agent.Hook;
import dev.replicheck.simnet.internal.agent.Hook.At;
import dev.replicheck.simnet.internal.agent.JdkAccess;
import dev.replicheck.simnet.internal.socket.NetworkStack;
import java.lang.invoke.MethodHandle;
import java.net.Inet4Address;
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

    private static NetworkInterface create(String name, int index, byte[] address, byte @Nullable [] broadcast) {
        InetAddress[] addresses = {NetworkStack.addressOf(null, address)};
        InterfaceAddress binding = (InterfaceAddress) JdkAccess.call(Fields.NEW_BINDING);
        JdkAccess.call(Fields.ADDRESS, binding, addresses[0]);
        JdkAccess.call(Fields.BROADCAST, binding, broadcast == null ? null : NetworkStack.addressOf(null, broadcast));
        JdkAccess.call(Fields.MASK_LENGTH, binding, (short) 8);
        NetworkInterface created = (NetworkInterface) JdkAccess.call(Fields.NEW_INTERFACE, name, index, addresses);
        JdkAccess.call(Fields.DISPLAY_NAME, created, name);
        JdkAccess.call(Fields.BINDINGS, created, new InterfaceAddress[] {binding});
        JdkAccess.call(Fields.CHILDREN, created, new NetworkInterface[0]);
        return created;
    }

    /** What the JDK's native code fills in. */
    private static final class Fields {
        static final MethodHandle NEW_INTERFACE =
                JdkAccess.constructor(NetworkInterface.class, String.class, int.class, InetAddress[].class);
        static final MethodHandle DISPLAY_NAME = JdkAccess.setter(NetworkInterface.class, "displayName", String.class);
        static final MethodHandle BINDINGS =
                JdkAccess.setter(NetworkInterface.class, "bindings", InterfaceAddress[].class);
        static final MethodHandle CHILDREN =
                JdkAccess.setter(NetworkInterface.class, "childs", NetworkInterface[].class);
        static final MethodHandle NEW_BINDING = JdkAccess.constructor(InterfaceAddress.class);
        static final MethodHandle ADDRESS = JdkAccess.setter(InterfaceAddress.class, "address", InetAddress.class);
        static final MethodHandle BROADCAST = JdkAccess.setter(InterfaceAddress.class, "broadcast", Inet4Address.class);
        static final MethodHandle MASK_LENGTH = JdkAccess.setter(InterfaceAddress.class, "maskLength", short.class);
    }
}
