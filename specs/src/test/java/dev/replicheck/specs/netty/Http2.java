package dev.replicheck.specs.netty;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http2.Http2FrameCodecBuilder;
import io.netty.handler.codec.http2.Http2MultiplexHandler;
import io.netty.handler.codec.http2.Http2SettingsFrame;
import io.netty.handler.codec.http2.Http2StreamChannelBootstrap;
import io.netty.handler.codec.http2.Http2StreamFrameToHttpObjectCodec;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** One stream for each question, multiplexed and flow-controlled. */
final class Http2 implements Protocol {
    @Override
    public void serve(ChannelPipeline pipeline) {
        pipeline.addLast(
                Http2FrameCodecBuilder.forServer().build(), new Http2MultiplexHandler(stream(true, Http1::responder)));
    }

    @Override
    public void call(ChannelPipeline pipeline, Caller caller) {
        Http2StreamChannelBootstrap streams = new Http2StreamChannelBootstrap(pipeline.channel())
                .handler(stream(false, () -> Http1.listener(caller)));
        Consumer<String> sender = question -> streams.open().addListener(opened -> {
            if (opened.isSuccess()) {
                Http1.post((Channel) opened.getNow(), question);
            }
        });
        pipeline.addLast(
                Http2FrameCodecBuilder.forClient()
                        .encoderEnforceMaxConcurrentStreams(true)
                        .build(),
                new Http2MultiplexHandler(Protocol.initializer(pushed -> {})),
                Protocol.on(Http2SettingsFrame.class, (context, settings) -> caller.ready(sender)));
    }

    private static ChannelHandler stream(boolean server, Supplier<ChannelHandler> last) {
        return Protocol.initializer(it -> it.addLast(
                new Http2StreamFrameToHttpObjectCodec(server),
                new HttpObjectAggregator(Http1.MAX_BODY),
                last.get(),
                new CloseOnDisconnect()));
    }
}
