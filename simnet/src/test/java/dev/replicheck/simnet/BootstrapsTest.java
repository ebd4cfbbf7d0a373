package dev.replicheck.simnet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.util.IllegalReferenceCountException;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.Test;

class BootstrapsTest extends TwoHosts {
    @Test
    void aLocalNameIsResolvedByTheSimulationAlone() throws InterruptedException {
        ServerBootstrap named = b.serverBootstrap().childHandler(server).localAddress("b", 81);

        assertThat(named.config().localAddress()).isEqualTo(b.address(81));
        assertThat(named.bind("b", 80).sync().channel().localAddress()).isEqualTo(b.address(80));
        assertThat(named.bind("0.0.0.0", 82).sync().channel().isActive()).isTrue();
        named.bind("localhost", 83).sync();
        assertThat(a.connect("b", 83, client).await().cause()).hasMessageContaining("refused");
    }

    @Test
    void theBootstrapOfACrashedHostThrowsToItsCaller() {
        Bootstrap dialler = a.bootstrap().handler(client);
        a.crash();

        assertThatThrownBy(() -> dialler.connect("b", 80)).hasMessageContaining("ended when a crashed");
    }

    @Test
    void theBootstrapOfALoopThatHasEndedFailsItsFuture() throws InterruptedException {
        Bootstrap dialler = a.bootstrap().handler(client);
        a.eventLoopGroup().shutdownGracefully().sync();

        assertThat(dialler.connect("b", 80).cause()).isInstanceOf(RejectedExecutionException.class);
    }

    @Test
    void writingAReleasedBufferFailsThatWriteAlone() {
        connect();
        ByteBuf once = Probe.bytes("once");
        client.channel.writeAndFlush(once);

        assertThat(client.channel.writeAndFlush(once).cause()).isInstanceOf(IllegalReferenceCountException.class);
        assertThat(client.channel.isActive()).isTrue();
    }
}
