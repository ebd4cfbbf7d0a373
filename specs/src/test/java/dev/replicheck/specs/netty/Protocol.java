package dev.replicheck.specs.netty;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.SimpleChannelInboundHandler;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Carries questions to a server and answers back. The pipelines are plain Netty and know nothing of simulation. */
interface Protocol {
    void serve(ChannelPipeline pipeline);

    /** Sets the client up. It tells the caller when it can send, and of each answer. */
    void call(ChannelPipeline pipeline, Caller caller);

    static String answerTo(String question) {
        return "re:" + question;
    }

    /** A handler for one type of message. */
    static <M> ChannelHandler on(Class<M> type, BiConsumer<ChannelHandlerContext, M> reaction) {
        return new SimpleChannelInboundHandler<M>(type) {
            @Override
            protected void channelRead0(ChannelHandlerContext context, M message) {
                reaction.accept(context, message);
            }
        };
    }

    static ChannelHandler initializer(Consumer<ChannelPipeline> setUp) {
        return new ChannelInitializer<>() {
            @Override
            protected void initChannel(Channel channel) {
                setUp.accept(channel.pipeline());
            }
        };
    }
}
