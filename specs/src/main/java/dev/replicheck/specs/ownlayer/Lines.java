package dev.replicheck.specs.ownlayer;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.LineBasedFrameDecoder;
import io.netty.handler.codec.string.StringDecoder;
import io.netty.handler.codec.string.StringEncoder;
import java.io.IOException;
import java.util.function.BiConsumer;

/** A pipeline that speaks in lines of text. */
final class Lines extends ChannelInitializer<Channel> {
    private static final int LONGEST_LINE = 65_536;

    private final BiConsumer<Channel, String> reader;

    Lines(BiConsumer<Channel, String> reader) {
        this.reader = reader;
    }

    @Override
    protected void initChannel(Channel channel) {
        channel.pipeline()
                .addLast(new LineBasedFrameDecoder(LONGEST_LINE), new StringDecoder(UTF_8), new StringEncoder(UTF_8))
                .addLast(new SimpleChannelInboundHandler<String>() {
                    @Override
                    protected void channelRead0(ChannelHandlerContext context, String line) {
                        reader.accept(context.channel(), line);
                    }

                    @Override
                    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
                        if (cause instanceof IOException) {
                            context.close();
                        } else {
                            context.fireExceptionCaught(cause);
                        }
                    }
                });
    }
}
