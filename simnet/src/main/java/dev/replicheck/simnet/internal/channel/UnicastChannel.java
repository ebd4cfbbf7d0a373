package dev.replicheck.simnet.internal.channel;

import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelPromise;
import io.netty.channel.socket.DatagramChannel;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;

/** A datagram channel that refuses multicast, which is not simulated. */
interface UnicastChannel extends DatagramChannel {
    private static ChannelFuture refuse(ChannelPromise promise) {
        return promise.setFailure(new UnsupportedOperationException("Multicast is not simulated"));
    }

    @Override
    default ChannelFuture joinGroup(InetAddress group) {
        return refuse(newPromise());
    }

    @Override
    default ChannelFuture joinGroup(InetAddress group, ChannelPromise promise) {
        return refuse(promise);
    }

    @Override
    default ChannelFuture joinGroup(InetSocketAddress group, NetworkInterface via) {
        return refuse(newPromise());
    }

    @Override
    default ChannelFuture joinGroup(InetSocketAddress group, NetworkInterface via, ChannelPromise promise) {
        return refuse(promise);
    }

    @Override
    default ChannelFuture joinGroup(InetAddress group, NetworkInterface via, InetAddress source) {
        return refuse(newPromise());
    }

    @Override
    default ChannelFuture joinGroup(
            InetAddress group, NetworkInterface via, InetAddress source, ChannelPromise promise) {
        return refuse(promise);
    }

    @Override
    default ChannelFuture leaveGroup(InetAddress group) {
        return refuse(newPromise());
    }

    @Override
    default ChannelFuture leaveGroup(InetAddress group, ChannelPromise promise) {
        return refuse(promise);
    }

    @Override
    default ChannelFuture leaveGroup(InetSocketAddress group, NetworkInterface via) {
        return refuse(newPromise());
    }

    @Override
    default ChannelFuture leaveGroup(InetSocketAddress group, NetworkInterface via, ChannelPromise promise) {
        return refuse(promise);
    }

    @Override
    default ChannelFuture leaveGroup(InetAddress group, NetworkInterface via, InetAddress source) {
        return refuse(newPromise());
    }

    @Override
    default ChannelFuture leaveGroup(
            InetAddress group, NetworkInterface via, InetAddress source, ChannelPromise promise) {
        return refuse(promise);
    }

    @Override
    default ChannelFuture block(InetAddress group, NetworkInterface via, InetAddress source) {
        return refuse(newPromise());
    }

    @Override
    default ChannelFuture block(InetAddress group, NetworkInterface via, InetAddress source, ChannelPromise promise) {
        return refuse(promise);
    }

    @Override
    default ChannelFuture block(InetAddress group, InetAddress source) {
        return refuse(newPromise());
    }

    @Override
    default ChannelFuture block(InetAddress group, InetAddress source, ChannelPromise promise) {
        return refuse(promise);
    }
}
