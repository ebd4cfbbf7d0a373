package dev.replicheck.simnet.internal.channel;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.ChannelFuture;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/** Bootstraps that leave a local name to the simulation. Netty's own ask the machine's resolver, whatever they were given. */
public final class Bootstraps {
    private Bootstraps() {}

    public static Bootstrap client() {
        return new Bootstrap() {
            @Override
            public ChannelFuture bind(String name, int port) {
                return bind(local(name, port));
            }

            @Override
            public Bootstrap localAddress(String name, int port) {
                return localAddress(local(name, port));
            }
        };
    }

    public static ServerBootstrap server() {
        return new ServerBootstrap() {
            @Override
            public ChannelFuture bind(String name, int port) {
                return bind(local(name, port));
            }

            @Override
            public ServerBootstrap localAddress(String name, int port) {
                return localAddress(local(name, port));
            }
        };
    }

    private static InetSocketAddress local(String name, int port) {
        InetAddress literal =
                NetUtil.createInetAddressFromIpAddressString(name.equals("localhost") ? "127.0.0.1" : name);
        return literal == null ? InetSocketAddress.createUnresolved(name, port) : new InetSocketAddress(literal, port);
    }
}
