package dev.replicheck.simnet.internal.javanet;

import dev.replicheck.simnet.internal.agent.Hook;
import dev.replicheck.simnet.internal.agent.Hook.At;
import dev.replicheck.simnet.internal.program.ProgramThread;
import dev.replicheck.simnet.internal.socket.NetworkStack;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Host names for programs. No look-up is cached, and none reaches the machine's resolver. */
public final class NameCalls {
    private static final String INET = "java.net.InetAddress";

    private NameCalls() {}

    @Hook(value = INET + "#getAllByName0", ignoresRest = true)
    public static InetAddress[] lookUp(String name) throws UnknownHostException {
        try {
            return new InetAddress[] {
                InetAddress.getByAddress(name, stack().resolve(name).getAddress())
            };
        } catch (UnknownHostException explained) {
            throw new UnknownHostException(name + ": Name or service not known");
        }
    }

    /** Is reached only on a JDK whose look-up has a form that the hook above does not know. */
    @Hook(value = INET + "#getAddressesFromNameService", at = At.BEFORE)
    @SuppressWarnings("DoNotCallSuggester") // the JDK calls it
    public static void realResolver() {
        throw ProgramThread.require().escape("the machine's resolver");
    }

    @Hook(value = INET + "#getHostFromNameService", ignoresRest = true)
    public static String nameOf(InetAddress address) {
        return Objects.requireNonNullElse(stack().nameOf(address), address.getHostAddress());
    }

    @Hook(INET + "#getLocalHost")
    public static InetAddress localHost() {
        return stack().address(0).getAddress();
    }

    @Hook(INET + "#isReachable")
    public static boolean isReachable(InetAddress address, @Nullable NetworkInterface via, int hops, int millis) {
        if (hops < 0 || millis < 0) {
            throw new IllegalArgumentException((hops < 0 ? "ttl" : "timeout") + " can't be negative");
        }
        if (!stack().reaches(address)) {
            ProgramThread.require().block(() -> "an answer to a ping", TimeUnit.MILLISECONDS.toNanos(millis), false);
        }
        return stack().reaches(address);
    }

    /** For resolvers that ask the JDK, as JNDI's does. */
    @Hook("sun.net.dns.ResolverConfigurationImpl#nameservers")
    public static List<String> nameServers() {
        return new ArrayList<>(List.of(NameServer.ADDRESS));
    }

    @Hook("sun.net.dns.ResolverConfigurationImpl#searchlist")
    public static List<String> searchDomains() {
        return new ArrayList<>();
    }

    private static NetworkStack stack() {
        return ProgramThread.require().process().stack();
    }
}
