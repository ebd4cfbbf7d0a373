package dev.replicheck.simnet.internal.channel;

import dev.replicheck.simnet.internal.socket.NetworkStack;
import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.ChannelFuture;

/** Bootstraps that leave a local name to the simulation. Netty's own ask the machine's resolver, whatever they were given. */
final class Bootstraps {
    private Bootstraps() {}

    static Bootstrap client(NetworkStack stack) {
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

    static ServerBootstrap server(NetworkStack stack) {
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
