package dev.replicheck.simnet.conformance;

import static dev.replicheck.simnet.Probe.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.channel.socket.ChannelOutputShutdownException;
import io.netty.channel.socket.SocketChannel;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.NotYetConnectedException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class ClosingTest extends Conformance {
    @Test
    void aCloseEndsBothSidesWithoutAnError() {
        connect();
        client.channel.close();
        await(() -> client.saw("unregistered") && server.saw("unregistered"));
        assertThat(client.events).containsExactly("registered", "active", "inactive", "unregistered");
        assertThat(server.events).isEqualTo(client.events);
        assertThat(server.channel.closeFuture().isSuccess()).isTrue();
    }

    @Test
    void whatWasFlushedBeforeACloseArrives() {
        connect();
        client.channel.writeAndFlush(bytes("goodbye"));
        client.channel.close();
        await(() -> server.saw("unregistered"));
        assertThat(server.events).containsExactly("registered", "active", "read", "inactive", "unregistered");
        assertThat(server.text()).isEqualTo("goodbye");
    }

    @Test
    void whatWasNotFlushedFailsAndIsReleased() {
        connect();
        ByteBuf unsent = bytes("unsent");
        ChannelFuture write = client.channel.write(unsent);
        client.channel.close();
        await(() -> server.saw("inactive"));
        assertThat(write.cause()).isInstanceOf(ClosedChannelException.class);
        assertThat(unsent.refCnt()).isZero();
        assertThat(server.text()).isEmpty();
    }

    @Test
    void writingAfterACloseFails() {
        connect();
        succeed(client.channel.close());
        assertThat(failureOf(client.channel.writeAndFlush(bytes("late")))).isInstanceOf(ClosedChannelException.class);
        assertThat(client.channel.isWritable()).isFalse();
    }

    @Test
    void channelInactiveComesAfterCloseHasReturned() {
        connect();
        assertThat(client.channel.close().isSuccess()).isTrue();
        assertThat(client.events).doesNotContain("inactive");
        await(() -> client.saw("inactive"));
    }

    @Test
    void closingWithoutLingeringResetsThePeer() {
        dialler.option(ChannelOption.SO_LINGER, 0);
        connect();
        client.channel.close();
        await(() -> server.saw("unregistered"));
        assertThat(server.events)
                .containsExactly("registered", "active", "SocketException", "inactive", "unregistered");
        assertThat(server.error).hasMessage("Connection reset");
    }

    @Test
    void closingWithUnreadBytesStillEndsThePeersInputInGoodOrder() {
        acceptor.childOption(ChannelOption.AUTO_READ, false);
        connect();
        succeed(client.channel.writeAndFlush(bytes("never read")));
        idle();
        server.channel.close();
        await(() -> client.saw("inactive"));
        assertThat(client.error).isNull();
    }

    @Test
    void aChannelThatDoesNotReadLearnsOfACloseByWriting() {
        dialler.option(ChannelOption.AUTO_READ, false);
        connect();
        succeed(server.channel.close());
        idle();
        assertThat(client.channel.isActive()).isTrue();
        succeed(client.channel.writeAndFlush(bytes("first")));
        idle();
        assertThat(failureOf(client.channel.writeAndFlush(bytes("second")))).isInstanceOf(IOException.class);
        assertThat(client.channel.isOpen()).isFalse();
    }

    @Test
    void aHalfCloseClosesAPeerThatDoesNotAllowIt() {
        connect();
        ((SocketChannel) client.channel).shutdownOutput();
        await(() -> client.saw("inactive") && server.saw("inactive"));
        assertThat(client.events).containsSubsequence("ChannelOutputShutdownEvent", "inactive");
    }

    @Test
    void aHalfClosedConnectionStillCarriesTheReply() {
        acceptor.childOption(ChannelOption.ALLOW_HALF_CLOSURE, true);
        connect();
        client.channel.writeAndFlush(bytes("request"));
        ((SocketChannel) client.channel).shutdownOutput();
        await(() -> server.saw("ChannelInputShutdownReadComplete"));
        server.channel.writeAndFlush(bytes("reply"));
        await(() -> client.text().equals("reply"));
        assertThat(server.events)
                .containsExactly(
                        "registered",
                        "active",
                        "read",
                        "ChannelInputShutdownEvent",
                        "ChannelInputShutdownReadComplete");
        assertThat(((SocketChannel) server.channel).isInputShutdown()).isTrue();
        assertThat(((SocketChannel) server.channel).isOutputShutdown()).isFalse();
    }

    @Test
    void writingAfterShuttingTheOutputFails() {
        acceptor.childOption(ChannelOption.ALLOW_HALF_CLOSURE, true);
        connect();
        ChannelFuture unflushed = client.channel.write(bytes("unflushed"));
        succeed(((SocketChannel) client.channel).shutdownOutput());
        assertThat(failureOf(unflushed)).isInstanceOf(ChannelOutputShutdownException.class);
        assertThat(failureOf(client.channel.writeAndFlush(bytes("late")))).isInstanceOf(ClosedChannelException.class);
        assertThat(client.channel.isActive()).isTrue();
    }

    @Test
    void aChannelGroupHoldsWritesToAndClosesItsChannels() {
        connect();
        ChannelGroup group = new DefaultChannelGroup(client.channel.eventLoop());
        group.addAll(List.of(client.channel, server.channel));
        succeed(group.writeAndFlush(bytes("all")));
        await(() -> client.text().equals("all") && server.text().equals("all"));
        succeed(group.close());
        assertThat(group.size()).isZero();
    }

    @Test
    void shuttingTheLoopDownClosesItsChannelsAndRefusesTasks() {
        connect();
        EventLoop loop = client.channel.eventLoop();
        succeed(loop.shutdownGracefully(0, 0, TimeUnit.SECONDS));
        assertThat(client.events).endsWith("inactive", "unregistered");
        assertThatThrownBy(() -> loop.execute(() -> {})).isInstanceOf(RejectedExecutionException.class);
    }

    @Test
    void aClientThatReconnectsDoesNotOutliveItsLoop() {
        connect();
        SocketAddress address = listener.localAddress();
        List<ChannelFuture> attempts = new ArrayList<>();
        client.channel.closeFuture().addListener(closed -> attempts.add(dialler.connect(address)));

        succeed(client.channel.eventLoop().shutdownGracefully(0, 0, TimeUnit.SECONDS));

        assertThat(attempts)
                .singleElement()
                .matches(it -> !it.channel().isRegistered() || !it.channel().isOpen());
    }

    @Test
    void neitherHalfCanBeShutBeforeTheConnectOrAfterTheClose() {
        SocketChannel unconnected = (SocketChannel) succeed(dialler.register()).channel();
        assertThat(failureOf(unconnected.shutdownInput())).isInstanceOf(NotYetConnectedException.class);
        assertThat(failureOf(unconnected.shutdownOutput())).isInstanceOf(NotYetConnectedException.class);
        succeed(unconnected.close());
        assertThat(failureOf(unconnected.shutdownInput())).isInstanceOf(ClosedChannelException.class);
        assertThat(failureOf(unconnected.shutdownOutput())).isInstanceOf(ClosedChannelException.class);
    }

    @Test
    void aChannelThatIsClosedAsItConnectsIsStillActiveOnce() {
        listen();
        dialler.connect(listener.localAddress()).addListener(ChannelFutureListener.CLOSE);
        await(() -> client.saw("unregistered"));
        assertThat(client.events).containsExactly("registered", "active", "inactive", "unregistered");
    }

    @Test
    void aChildThatIsClosedBeforeItIsRegisteredEndsTheConnection() {
        acceptor.handler(new ChannelInboundHandlerAdapter() {
            @Override
            public void channelRead(ChannelHandlerContext context, Object child) {
                ((Channel) child).unsafe().closeForcibly();
            }
        });
        listen();
        dialler.connect(listener.localAddress());
        await(() -> client.saw("inactive"));
        assertThat(server.events).isEmpty();
    }
}
