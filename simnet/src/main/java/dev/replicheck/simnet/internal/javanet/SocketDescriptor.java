package dev.replicheck.simnet.internal.javanet;

import dev.replicheck.simnet.internal.socket.Binding;
import dev.replicheck.simnet.internal.socket.KeepAlive;
import dev.replicheck.simnet.internal.socket.NetworkStack;
import java.io.IOException;
import java.net.BindException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NoRouteToHostException;
import java.net.SocketException;
import java.net.SocketOption;
import java.net.StandardSocketOptions;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What stream and datagram sockets share: an address family and options. */
abstract class SocketDescriptor extends Descriptor {
    final NetworkStack stack;

    private final boolean dualStack;

    /** By name, since the JDK has options whose classes may not be there. */
    private final Map<String, Object> options = new HashMap<>();

    SocketDescriptor(Descriptors table, boolean dualStack) {
        super(table);
        this.dualStack = dualStack;
        stack = table.process.stack();
    }

    /** An accepted socket starts with its listener's options. */
    SocketDescriptor(SocketDescriptor listener) {
        this(listener.table, listener.dualStack);
        options.putAll(listener.options);
    }

    abstract void bind(InetSocketAddress local) throws IOException;

    /** Returns 1, or {@link #WOULD_BLOCK} while the handshake goes on. */
    abstract int connect(InetSocketAddress remote) throws IOException;

    abstract @Nullable InetSocketAddress boundAddress();

    abstract int defaultBufferSize();

    /** Hands the options that have an effect to the socket beneath, if there is one yet. */
    abstract void applyOptions();

    /** As {@code getsockname}. */
    final InetSocketAddress localAddress() {
        InetSocketAddress bound = boundAddress();
        return bound == null || bound.getAddress().isAnyLocalAddress()
                ? new InetSocketAddress(
                        NetworkStack.addressOf(null, new byte[dualStack ? 16 : 4]), bound == null ? 0 : bound.getPort())
                : nameless(bound);
    }

    /** An address as it comes from a kernel, which knows no names. */
    static InetSocketAddress nameless(InetSocketAddress address) {
        return new InetSocketAddress(
                NetworkStack.addressOf(null, address.getAddress().getAddress()), address.getPort());
    }

    final void requireFamilyOf(InetAddress address) throws SocketException {
        if (!dualStack && address instanceof Inet6Address) {
            throw new SocketException("Protocol family unavailable");
        }
    }

    final void setOption(SocketOption<?> option, Object value) throws SocketException {
        Object stored = value;
        if (value instanceof Integer number) {
            switch (option.name()) {
                case "SO_RCVBUF", "SO_SNDBUF" -> {
                    require(number >= 0, "Invalid send/receive buffer size");
                    // Linux's smallest buffers, as Java reports them.
                    stored = Math.max(number, option.name().equals("SO_RCVBUF") ? 1_152 : 2_304);
                }
                case "SO_LINGER" -> stored = Math.max(-1, Math.min(number, 65_535));
                case "IP_TOS" -> require(number >= 0 && number <= 255, "Invalid IP_TOS value");
                case "IP_MULTICAST_TTL" -> require(number >= 0 && number <= 255, "Invalid TTL/hop value");
                case "TCP_KEEPIDLE", "TCP_KEEPINTERVAL", "TCP_KEEPCOUNT" -> {
                    if (number < 1) {
                        throw new SocketException("Invalid argument");
                    }
                }
                default -> {}
            }
        }
        options.put(option.name(), stored);
        applyOptions();
    }

    private static void require(boolean valid, String problem) {
        if (!valid) {
            throw new IllegalArgumentException(problem);
        }
    }

    final Object option(SocketOption<?> option) {
        Object value = options.get(option.name());
        if (value != null) {
            return value;
        }
        return switch (option.name()) {
            case "SO_RCVBUF", "SO_SNDBUF" -> defaultBufferSize();
            case "SO_LINGER" -> -1;
            case "IP_MULTICAST_TTL" -> 1;
            case "IP_MULTICAST_LOOP", "TCP_QUICKACK" -> true;
            case "TCP_KEEPIDLE" -> KeepAlive.Timing.DEFAULT.idleSeconds();
            case "TCP_KEEPINTERVAL" -> KeepAlive.Timing.DEFAULT.intervalSeconds();
            case "TCP_KEEPCOUNT" -> KeepAlive.Timing.DEFAULT.probes();
            default -> option.type() == Boolean.class ? (Object) false : (Object) 0;
        };
    }

    final int number(SocketOption<Integer> option) {
        return (Integer) option(option);
    }

    final KeepAlive.@Nullable Timing keepAlive() {
        KeepAlive.Timing usual = KeepAlive.Timing.DEFAULT;
        return !(Boolean) option(StandardSocketOptions.SO_KEEPALIVE)
                ? null
                : new KeepAlive.Timing(
                        (Integer) options.getOrDefault("TCP_KEEPIDLE", usual.idleSeconds()),
                        (Integer) options.getOrDefault("TCP_KEEPINTERVAL", usual.intervalSeconds()),
                        (Integer) options.getOrDefault("TCP_KEEPCOUNT", usual.probes()));
    }

    final Binding.Reuse reuse() {
        return new Binding.Reuse((Boolean) option(StandardSocketOptions.SO_REUSEADDR), (Boolean)
                option(StandardSocketOptions.SO_REUSEPORT));
    }

    /** The model explains its refusals after a colon. A program gets the system's bare words, and the trace the rest. */
    final SocketException inSystemsWords(SocketException refusal) {
        String message = refusal.getMessage();
        if (message == null || !message.contains(":")) {
            return refusal;
        }
        stack.host().scheduler().trace().remark(stack.host().name(), null, "was refused: " + message);
        String words = message.substring(0, message.indexOf(':'));
        if (refusal instanceof BindException) {
            return new BindException(words);
        }
        return refusal instanceof NoRouteToHostException
                ? new NoRouteToHostException(words)
                : new SocketException(words);
    }
}
