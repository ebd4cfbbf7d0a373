package dev.replicheck.specs.netty;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.http.HttpClientCodec;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketClientProtocolConfig;
import io.netty.handler.codec.http.websocketx.WebSocketClientProtocolHandler;
import io.netty.handler.codec.http.websocketx.WebSocketServerProtocolHandler;

/** Text frames after an HTTP upgrade. The client draws its nonce and masks from Netty's own randomness. */
final class WebSocket implements Protocol {
    @Override
    public void serve(ChannelPipeline pipeline) {
        pipeline.addLast(
                new HttpServerCodec(),
                new HttpObjectAggregator(Http1.MAX_BODY),
                new WebSocketServerProtocolHandler("/ask"),
                Protocol.on(
                        TextWebSocketFrame.class,
                        (context, frame) ->
                                context.writeAndFlush(new TextWebSocketFrame(Protocol.answerTo(frame.text())))));
    }

    @Override
    public void call(ChannelPipeline pipeline, Caller caller) {
        pipeline.addLast(
                new HttpClientCodec(),
                new HttpObjectAggregator(Http1.MAX_BODY),
                new WebSocketClientProtocolHandler(WebSocketClientProtocolConfig.newBuilder()
                        .webSocketUri("ws://server/ask")
                        .build()),
                Protocol.on(TextWebSocketFrame.class, (context, frame) -> caller.answered(frame.text())));
        pipeline.addLast(new ChannelInboundHandlerAdapter() {
            @Override
            public void userEventTriggered(ChannelHandlerContext context, Object event) {
                if (event == WebSocketClientProtocolHandler.ClientHandshakeStateEvent.HANDSHAKE_COMPLETE) {
                    caller.ready(question -> context.writeAndFlush(new TextWebSocketFrame(question)));
                }
            }
        });
    }
}
