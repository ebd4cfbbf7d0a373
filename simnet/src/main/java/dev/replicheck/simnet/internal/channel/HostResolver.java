package dev.replicheck.simnet.internal.channel;

import dev.replicheck.simnet.internal.socket.NetworkStack;
import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.ChannelFuture;
import io.netty.resolver.AddressResolver;
import io.netty.resolver.AddressResolverGroup;
import io.netty.resolver.InetNameResolver;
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
                promise.setSuccess(Addresses.resolve(stack, name));
            }

            @Override
            protected void doResolveAll(String name, Promise<List<InetAddress>> promise) throws UnknownHostException {
                promise.setSuccess(List.of(Addresses.resolve(stack, name)));
            }
        }.asAddressResolver();
    }

    /** Netty's own bootstraps ask the machine's resolver for a local name, whatever they were given. */
    Bootstrap bootstrap() {
        return new Bootstrap() {
            @Override
            public ChannelFuture bind(String name, int port) {
                return bind(Addresses.of(stack, name, port));
            }

            @Override
            public Bootstrap localAddress(String name, int port) {
                return localAddress(Addresses.of(stack, name, port));
            }
        };
    }

    ServerBootstrap serverBootstrap() {
        return new ServerBootstrap() {
            @Override
            public ChannelFuture bind(String name, int port) {
                return bind(Addresses.of(stack, name, port));
            }

            @Override
            public ServerBootstrap localAddress(String name, int port) {
                return localAddress(Addresses.of(stack, name, port));
            }
        };
    }
}
