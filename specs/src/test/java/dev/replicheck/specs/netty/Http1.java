package dev.replicheck.specs.netty;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpClientCodec;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;

/** Pipelined POST requests on one connection. */
final class Http1 implements Protocol {
    static final int MAX_BODY = 1 << 20;

    @Override
    public void serve(ChannelPipeline pipeline) {
        pipeline.addLast(new HttpServerCodec(), new HttpObjectAggregator(MAX_BODY), responder());
    }

    @Override
    public void call(ChannelPipeline pipeline, Caller caller) {
        pipeline.addLast(new HttpClientCodec(), new HttpObjectAggregator(MAX_BODY), listener(caller));
        pipeline.addLast(new ChannelInboundHandlerAdapter() {
            @Override
            public void channelActive(ChannelHandlerContext context) {
                caller.ready(question -> post(context.channel(), question));
            }
        });
    }

    static void post(Channel channel, String question) {
        ByteBuf body = ByteBufUtil.writeUtf8(channel.alloc(), question);
        FullHttpRequest request = new DefaultFullHttpRequest(HttpVersion.HTTP_1_1, HttpMethod.POST, "/ask", body);
        request.headers().set("host", "server");
        HttpUtil.setContentLength(request, body.readableBytes());
        channel.writeAndFlush(request);
    }

    static ChannelHandler responder() {
        return Protocol.on(FullHttpRequest.class, (context, request) -> {
            ByteBuf body = ByteBufUtil.writeUtf8(
                    context.alloc(), Protocol.answerTo(request.content().toString(UTF_8)));
            FullHttpResponse response = new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.OK, body);
            HttpUtil.setContentLength(response, body.readableBytes());
            context.writeAndFlush(response);
        });
    }

    /** A response that the connection's end cut short still comes through, marked as failed. */
    static ChannelHandler listener(Caller caller) {
        return Protocol.on(FullHttpResponse.class, (context, response) -> {
            if (response.decoderResult().isSuccess()) {
                caller.answered(response.content().toString(UTF_8));
            }
        });
    }
}
