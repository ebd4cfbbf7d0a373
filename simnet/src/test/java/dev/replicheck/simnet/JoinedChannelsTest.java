package dev.replicheck.simnet;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.LineBasedFrameDecoder;
import io.netty.handler.codec.string.StringDecoder;
import io.netty.handler.codec.string.StringEncoder;
import io.netty.handler.timeout.IdleStateHandler;
import org.junit.jupiter.api.Test;

class JoinedChannelsTest extends TwoHosts {
    @Test
    void bytesAndTheCloseCrossTheLink() {
        EmbeddedChannel left = new EmbeddedChannel(new StringEncoder());
        EmbeddedChannel right = new EmbeddedChannel(new LineBasedFrameDecoder(1 << 20), new StringDecoder());
        world.network().defaultProfile(Links.mobile());
        world.join(a, left, b, right);
        String moreThanTheBuffersHold = "x".repeat(300_000);
        left.writeOutbound("hello\n", moreThanTheBuffersHold + "\n");
        assertThat(millisUntil(() -> !right.inboundMessages().isEmpty())).isGreaterThanOrEqualTo(35);
        left.close();
        millisUntil(() -> !right.isOpen());
        assertThat(right.inboundMessages().size()).isEqualTo(2);
        assertThat(right.<String>readInbound()).isEqualTo("hello");
    }

    @Test
    void timersRunOnTheHostsTicker() {
        EmbeddedChannel idle = EmbeddedChannel.builder()
                .ticker(a.ticker())
                .handlers(new IdleStateHandler(3, 0, 0), client)
                .build();
        world.join(a, idle, b, new EmbeddedChannel());
        assertThat(millisUntil(() -> client.saw("DefaultIdleStateEvent"))).isEqualTo(3_000);
    }

    @Test
    void timersOnAnotherClockAreRefusedWithTheFix() {
        world.join(a, new EmbeddedChannel(new IdleStateHandler(3_000, 0, 0)), b, new EmbeddedChannel());
        assertThatThrownBy(() -> run(ofSeconds(1))).hasMessageContaining("ticker(host.ticker())");
    }
}
