package dev.replicheck.simnet.conformance;

import static dev.replicheck.simnet.Probe.bytes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.simnet.Probe;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.EventLoop;
import io.netty.channel.FixedRecvByteBufAllocator;
import io.netty.channel.socket.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class ReadingTest extends Conformance {
    private void sendAndLetArrive(String text) {
        succeed(client.channel.writeAndFlush(bytes(text)));
        idle();
    }

    private void onEachRead(Consumer<ChannelHandlerContext> action) {
        server.channel.pipeline().addFirst(new ChannelInboundHandlerAdapter() {
            @Override
            public void channelRead(ChannelHandlerContext context, Object message) {
                context.fireChannelRead(message);
                action.accept(context);
            }
        });
    }

    @Test
    void readsStartSmallAndGrow() {
        connect();
        sendAndLetArrive("x".repeat(10_000));
        assertThat(server.reads).extracting(String::length).containsExactly(2_048, 7_952);
        assertThat(server.rounds).isOne();
    }

    @Test
    void theReceiveAllocatorSizesReadsAndRounds() {
        acceptor.childOption(ChannelOption.RECVBUF_ALLOCATOR, new FixedRecvByteBufAllocator(2).maxMessagesPerRead(2));
        connect();
        sendAndLetArrive("abcdefghi");
        assertThat(server.reads).containsExactly("ab", "cd", "ef", "gh", "i");
        assertThat(server.rounds).isEqualTo(3);
    }

    @Test
    void readsComeFromTheConfiguredAllocator() {
        ByteBufAllocator allocator = new UnpooledByteBufAllocator(true);
        acceptor.childOption(ChannelOption.ALLOCATOR, allocator);
        connect();
        List<ByteBuf> read = new ArrayList<>();
        server.channel.pipeline().addFirst(new ChannelInboundHandlerAdapter() {
            @Override
            public void channelRead(ChannelHandlerContext context, Object message) {
                read.add((ByteBuf) message);
            }
        });
        sendAndLetArrive("a");
        assertThat(read.get(0).alloc()).isSameAs(allocator);
        assertThat(read.get(0).capacity()).isEqualTo(2_048);
        read.get(0).release();
    }

    @Test
    void turningAutoReadOffEndsTheRound() {
        acceptor.childOption(ChannelOption.RECVBUF_ALLOCATOR, new FixedRecvByteBufAllocator(1).maxMessagesPerRead(16));
        connect();
        onEachRead(context -> context.channel().config().setAutoRead(false));
        sendAndLetArrive("abc");
        assertThat(server.reads).containsExactly("a");
    }

    @Test
    void aReadAskedForInsideAReadIsKept() {
        acceptor.childOption(ChannelOption.RECVBUF_ALLOCATOR, new FixedRecvByteBufAllocator(1))
                .childOption(ChannelOption.AUTO_READ, false);
        connect();
        onEachRead(context -> {
            if (server.bytes == 1) {
                context.read();
            }
        });
        server.channel.read();
        sendAndLetArrive("abc");
        assertThat(server.reads).containsExactly("a", "b");
    }

    @Test
    void autoReadGoesOnThoughAHandlerSwallowsItsRequests() {
        connect();
        server.channel.pipeline().addFirst(new ChannelOutboundHandlerAdapter() {
            @Override
            public void read(ChannelHandlerContext context) {}
        });
        sendAndLetArrive("a");
        sendAndLetArrive("b");
        assertThat(server.text()).isEqualTo("ab");
    }

    @Test
    void aHandlerThatThrowsLosesNoLaterBytes() {
        connect();
        onEachRead(context -> {
            throw new IllegalStateException("a bug");
        });
        sendAndLetArrive("a");
        sendAndLetArrive("b");
        assertThat(server.events).endsWith("read", "IllegalStateException", "read", "IllegalStateException");
    }

    @Test
    void aReadAskedForBeforeTheConnectIsKept() {
        listen();
        Channel channel = succeed(dialler.option(ChannelOption.AUTO_READ, false).register())
                .channel();
        channel.read();
        succeed(channel.connect(listener.localAddress()));
        await(() -> server.saw("active"));
        server.channel.writeAndFlush(bytes("greeting"));
        await(() -> client.text().equals("greeting"));
    }

    @Test
    void aDeregisteredChannelHearsNothingUntilItIsRegisteredAgain() {
        connect();
        EventLoop loop = server.channel.eventLoop();
        succeed(server.channel.deregister());
        sendAndLetArrive("kept");
        assertThat(server.events).containsExactly("registered", "active", "unregistered");
        succeed(loop.register(server.channel));
        await(() -> server.text().equals("kept"));
        assertThat(server.events).endsWith("unregistered", "registered", "read");
    }

    @Test
    void shuttingTheInputRaisesNoEventUnlessHalfClosureIsAllowed() {
        dialler.option(ChannelOption.ALLOW_HALF_CLOSURE, true);
        connect();
        succeed(((SocketChannel) server.channel).shutdownInput());
        succeed(((SocketChannel) client.channel).shutdownInput());
        sendAndLetArrive("unheard");
        assertThat(server.events).containsExactly("registered", "active");
        assertThat(client.events).containsExactly("registered", "active", "ChannelInputShutdownReadComplete");
    }

    @Test
    void withoutAutoReadEachEventOfAHalfCloseTakesARead() {
        acceptor.childOption(ChannelOption.ALLOW_HALF_CLOSURE, true).childOption(ChannelOption.AUTO_READ, false);
        connect();
        client.channel.writeAndFlush(bytes("last"));
        ((SocketChannel) client.channel).shutdownOutput();
        for (String event : List.of("read", "ChannelInputShutdownEvent", "ChannelInputShutdownReadComplete")) {
            idle();
            assertThat(server.events).doesNotContain(event);
            server.channel.read();
            await(() -> server.saw(event));
        }
    }

    @Test
    void aResetLeavesAChannelThatAllowsHalfClosureOpen() {
        dialler.option(ChannelOption.SO_LINGER, 0);
        acceptor.childOption(ChannelOption.ALLOW_HALF_CLOSURE, true);
        connect();
        client.channel.close();
        await(() -> server.saw("ChannelInputShutdownEvent"));
        idle();
        assertThat(server.error).hasMessage("Connection reset");
        assertThat(server.events)
                .containsExactly(
                        "registered",
                        "active",
                        "SocketException",
                        "ChannelInputShutdownEvent",
                        "ChannelInputShutdownReadComplete");
    }

    @Test
    void waitingConnectionsAreAcceptedInOneRound() {
        Probe rounds = new Probe();
        acceptor.option(ChannelOption.AUTO_READ, false).handler(new ChannelInboundHandlerAdapter() {
            @Override
            public void channelReadComplete(ChannelHandlerContext context) {
                rounds.channelReadComplete(context);
            }
        });
        listen();
        for (int i = 0; i < 3; i++) {
            succeed(dialler.connect(listener.localAddress()));
        }
        idle();
        listener.config().setAutoRead(true);
        await(() -> server.events.size() == 6);
        assertThat(rounds.rounds).isOne();
    }
}
