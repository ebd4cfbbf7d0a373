package dev.replicheck.ci.bench;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;

/** An echo server and its client on stock Netty, which know nothing of Replicheck. */
final class EchoPrograms {
    static final int MESSAGES = 100;

    private static final int MESSAGE_BYTES = 64;

    private EchoPrograms() {}

    /** Takes a host and a port, and prints the port that it got. */
    static final class Server {
        public static void main(String[] args) throws InterruptedException {
            Channel listener = new ServerBootstrap()
                    .group(new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory()))
                    .channel(NioServerSocketChannel.class)
                    .childHandler(new ChannelInitializer<Channel>() {
                        @Override
                        protected void initChannel(Channel channel) {
                            channel.pipeline().addLast(new Returner());
                        }
                    })
                    .bind(args[0], Integer.parseInt(args[1]))
                    .sync()
                    .channel();
            System.out.println(((InetSocketAddress) listener.localAddress()).getPort());
        }
    }

    /** Takes a host and a port, and prints how many messages came back. */
    static final class Client {
        public static void main(String[] args) throws InterruptedException {
            EventLoopGroup group = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
            Asker asker = new Asker();
            new Bootstrap()
                    .group(group)
                    .channel(NioSocketChannel.class)
                    .handler(asker)
                    .connect(args[0], Integer.parseInt(args[1]))
                    .sync()
                    .channel()
                    .closeFuture()
                    .sync();
            System.out.println(asker.received / MESSAGE_BYTES);
            group.shutdownGracefully(0, 1, TimeUnit.SECONDS);
            System.exit(0);
        }
    }

    private static final class Returner extends ChannelInboundHandlerAdapter {
        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            context.writeAndFlush(message);
        }
    }

    private static final class Asker extends SimpleChannelInboundHandler<ByteBuf> {
        private int received;

        @Override
        public void channelActive(ChannelHandlerContext context) {
            context.writeAndFlush(context.alloc().buffer(MESSAGE_BYTES).writeZero(MESSAGE_BYTES));
        }

        @Override
        protected void channelRead0(ChannelHandlerContext context, ByteBuf echo) {
            received += echo.readableBytes();
            if (received == MESSAGES * MESSAGE_BYTES) {
                context.close();
            } else if (received % MESSAGE_BYTES == 0) {
                channelActive(context);
            }
        }
    }
}
