package dev.replicheck.ci.bench;

import dev.replicheck.simnet.Host;
import dev.replicheck.simnet.Links;
import dev.replicheck.simnet.internal.World;
import dev.replicheck.simnet.internal.choice.Overrides;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.handler.codec.LengthFieldBasedFrameDecoder;
import io.netty.handler.codec.LengthFieldPrepender;
import java.time.Duration;

/**
 * The workload of the link benchmarks: on each of 8 connections, one 64-byte length-framed message goes back and forth.
 * Every transport runs the same pipeline with its own default allocator. Each frame that is read counts as a message.
 */
final class Echo {
    static final int CONNECTIONS = 8;
    static final int PORT = 7;

    private static final int MESSAGE_BYTES = 64;

    private long messages;

    long messages() {
        return messages;
    }

    /** The pipeline of either end. */
    ChannelHandler pipeline() {
        return new ChannelInitializer<>() {
            @Override
            protected void initChannel(Channel channel) {
                channel.pipeline()
                        .addLast(new LengthFieldBasedFrameDecoder(1_024, 0, 4, 0, 4), new LengthFieldPrepender(4))
                        .addLast(new ChannelInboundHandlerAdapter() {
                            @Override
                            public void channelRead(ChannelHandlerContext context, Object frame) {
                                if (((ByteBuf) frame).readableBytes() != MESSAGE_BYTES) {
                                    throw new IllegalStateException("A frame was damaged: " + frame);
                                }
                                messages++;
                                context.writeAndFlush(frame);
                            }
                        });
            }
        };
    }

    static void serve(Channel channel) {
        channel.writeAndFlush(channel.alloc().buffer(MESSAGE_BYTES).writeZero(MESSAGE_BYTES));
    }

    /** One round on simulated LAN links, with jitter, split reads, set-up and the leak check. */
    static long onLinks() {
        Echo echo = new Echo();
        World world = new World(1, Overrides.NONE, false);
        world.network().defaultProfile(Links.lan());
        world.host("server").listen(PORT, echo.pipeline());
        for (int i = 0; i < CONNECTIONS; i++) {
            Host client = world.host("client-" + i);
            serve(client.connect("server", PORT, echo.pipeline())
                    .syncUninterruptibly()
                    .channel());
        }
        world.runUntil(Duration.ofSeconds(5).toNanos());
        world.close();
        return echo.messages;
    }
}
