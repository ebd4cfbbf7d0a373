package dev.replicheck.simnet.internal.link;

import dev.replicheck.simnet.internal.SimHost;
import dev.replicheck.simnet.internal.World;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gives each host name an address in 10.0.0.0/8, in order of first use. No real resolver is ever asked. */
final class Addresses {
    private final World world;
    private final Map<String, InetAddress> byName = new HashMap<>();
    private final Map<InetAddress, String> names = new HashMap<>();
    private final Map<String, String> namesByLiteral = new HashMap<>();

    Addresses(World world) {
        this.world = world;
    }

    /** The address of a name, whether or not its host exists yet. */
    InetAddress of(String name) {
        InetAddress address = byName.get(name);
        if (address == null) {
            int n = byName.size() + 1;
            try {
                address = InetAddress.getByAddress(name, new byte[] {10, (byte) (n >> 16), (byte) (n >> 8), (byte) n});
            } catch (UnknownHostException e) {
                throw new AssertionError("Four bytes are an address", e);
            }
            byName.put(name, address);
            names.put(address, name);
            namesByLiteral.put(address.getHostAddress(), name);
        }
        return address;
    }

    @Nullable
    SimHost hostAt(InetAddress address) {
        String name = names.get(address);
        return name == null ? null : world.findHost(name);
    }

    /** The host of a name or of a literal such as {@code 10.0.0.1}. */
    @Nullable
    SimHost hostNamed(String name) {
        SimHost host = world.findHost(name);
        return host != null ? host : world.findHost(namesByLiteral.getOrDefault(name, name));
    }
}
