package dev.replicheck.specs.javanet;

import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioDatagramChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.resolver.dns.DnsAddressResolverGroup;
import io.netty.resolver.dns.DnsNameResolverBuilder;
import java.util.concurrent.TimeUnit;

/** Finds a server with Netty's own DNS resolver, and has 100 bytes echoed one by one. */
final class EchoClient {
    private EchoClient() {}

    public static void main(String[] args) throws InterruptedException {
        EventLoopGroup group = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
        try {
            Channel channel = new Bootstrap()
                    .group(group)
                    .channel(NioSocketChannel.class)
                    .resolver(new DnsAddressResolverGroup(
                            new DnsNameResolverBuilder().datagramChannelType(NioDatagramChannel.class)))
                    .handler(new SimpleChannelInboundHandler<ByteBuf>() {
                        @Override
                        protected void channelRead0(ChannelHandlerContext context, ByteBuf echo) {
                            int count = echo.readByte();
                            if (count < 100) {
                                context.writeAndFlush(context.alloc().buffer().writeByte(count + 1));
                            } else {
                                System.out.println("echoed " + count + " by "
                                        + context.channel().remoteAddress());
                                context.close();
                            }
                        }
                    })
                    .connect(args[0], Integer.parseInt(args[1]))
                    .sync()
                    .channel();
            channel.writeAndFlush(channel.alloc().buffer().writeByte(1));
            channel.closeFuture().sync();
        } catch (Exception e) {
            System.out.println(e);
        } finally {
            group.shutdownGracefully(0, 1, TimeUnit.SECONDS).sync();
        }
    }
}
