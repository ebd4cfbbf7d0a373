package dev.replicheck.simnet.internal.channel;

import dev.replicheck.simnet.internal.socket.NetworkStack;
import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.ChannelFuture;
import io.netty.resolver.AddressResolver;
import io.netty.resolver.AddressResolverGroup;
import io.netty.resolver.InetNameResolver;
import io.netty.util.NetUtil;
import io.netty.util.concurrent.EventExecutor;
import io.netty.util.concurrent.Promise;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.List;

/** Resolves the names of the simulation's hosts, at once. */
final class HostResolver extends AddressResolverGroup<InetSocketAddress> {
    private final NetworkStack stack;

    HostResolver(NetworkStack stack) {
        this.stack = stack;
    }

    /** A resolver holds nothing, so none is cached: the cache would leave a listener on the loop for each group. */
    @Override
    public AddressResolver<InetSocketAddress> getResolver(EventExecutor executor) {
        return newResolver(executor);
    }

    @Override
    protected AddressResolver<InetSocketAddress> newResolver(EventExecutor executor) {
        return new InetNameResolver(executor) {
            @Override
            protected void doResolve(String name, Promise<InetAddress> promise) throws UnknownHostException {
                promise.setSuccess(HostResolver.resolve(stack, name));
            }

            @Override
            protected void doResolveAll(String name, Promise<List<InetAddress>> promise) throws UnknownHostException {
                promise.setSuccess(List.of(HostResolver.resolve(stack, name)));
            }
        }.asAddressResolver();
    }

    /** Netty's own bootstraps ask the machine's resolver for a local name, whatever they were given. */
    Bootstrap bootstrap() {
        return new Bootstrap() {
            @Override
            public ChannelFuture bind(String name, int port) {
                return bind(addressOf(name, port));
            }

            @Override
            public Bootstrap localAddress(String name, int port) {
                return localAddress(addressOf(name, port));
            }
        };
    }

    ServerBootstrap serverBootstrap() {
        return new ServerBootstrap() {
            @Override
            public ChannelFuture bind(String name, int port) {
                return bind(addressOf(name, port));
            }

            @Override
            public ServerBootstrap localAddress(String name, int port) {
                return localAddress(addressOf(name, port));
            }
        };
    }

    /** The address of a literal, or of a name in the simulation. */
    static InetAddress resolve(NetworkStack stack, String name) throws UnknownHostException {
        InetAddress known = stack.lookUp(name);
        if (known != null) {
            return known;
        }
        InetAddress literal = NetUtil.createInetAddressFromIpAddressString(name);
        return literal != null ? literal : stack.resolve(name);
    }

    /** As {@code new InetSocketAddress(name, port)}, which leaves an unknown name unresolved. */
    private InetSocketAddress addressOf(String name, int port) {
        try {
            return new InetSocketAddress(resolve(stack, name), port);
        } catch (UnknownHostException e) {
            return InetSocketAddress.createUnresolved(name, port);
        }
    }
}
