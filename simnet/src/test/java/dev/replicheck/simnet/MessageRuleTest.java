package dev.replicheck.simnet;

import static dev.replicheck.simnet.Probe.bytes;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.replicheck.simnet.internal.choice.NoiseWindow;
import dev.replicheck.simnet.internal.trace.TraceEvent;
import io.netty.channel.Channel;
import io.netty.channel.ChannelInitializer;
import io.netty.handler.codec.LineBasedFrameDecoder;
import io.netty.handler.codec.string.StringDecoder;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MessageRuleTest extends TwoHosts {
    private static MessageRule.Selection<String> line(String text) {
        return MessageRule.on(String.class, () -> new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        channel.pipeline().addLast(new LineBasedFrameDecoder(16, true, true), new StringDecoder());
                    }
                })
                .matching(text::equals);
    }

    @Test
    void aDelayedMessageHoldsUpTheStreamBehindItButNotBefore() {
        connect();
        ab.rule(line("slow").delay(ofSeconds(2)));
        List.of("before\n", "slow\n", "behind\n").forEach(text -> client.channel.write(bytes(text)));
        client.channel.flush();
        assertThat(millisUntil(() -> server.reads.size() == 2)).isEqualTo(2_000);
        assertThat(server.reads).containsExactly("before\n", "slow\nbehind\n");
        assertThat(traced(TraceEvent.Sent.class))
                .extracting(sent -> world.trace().describe(sent).name())
                .containsExactly("before", "slow", "behind");
    }

    @Test
    void aResetTakesThePlaceOfTheMessage() {
        connect();
        ab.rule(line("commit").reset());
        List.of("begin\n", "com", "mit\n", "more\n").forEach(this::send);
        run(ofSeconds(1));
        assertThat(server.text()).isEqualTo("begin\ncom");
        assertThat(server.error).hasMessage("Connection reset");
        assertThat(client.error).hasMessage("Connection reset");
    }

    @Test
    void aStreamRefusesToDropAMessage() {
        connect();
        ab.rule(line("x").drop());
        send("x\n");
        assertThatThrownBy(() -> run(ofSeconds(1))).hasMessageEndingWith("Use delay(...) or reset().");
    }

    @Test
    void datagramsCanBeDroppedDuplicatedAndOvertaken() {
        bindDatagrams();
        ab.rule(line("lost").first(1).drop());
        ab.rule(line("twice").duplicate());
        ba.rule(line("twice").drop());
        world.network().rule(line("late").delay(ofMillis(5)));
        ab.rule(line("late").drop()).cancel();
        List.of("late\n", "lost\n", "twice\n", "lost\n").forEach(this::sendDatagram);
        run(ofSeconds(1));
        assertThat(server.reads).containsExactly("twice\n", "twice\n", "lost\n", "late\n");
    }

    @Test
    void aRuleWithAProbabilityDrawsNoise() {
        bindDatagrams();
        ab.rule(line("x").withProbability(0.5).drop());
        IntStream.range(0, 200).forEach(i -> sendDatagram("x\n"));
        run(ofSeconds(1));
        assertThat(server.reads).hasSizeBetween(75, 125);
        assertThat(world.choices().noisyWindows()).contains(new NoiseWindow("rules a->b", 0));
    }

    @Test
    void bytesThatTheDecoderRefusesFailTheRunUnlessTheRuleIsForAnotherPort() {
        connect();
        ab.rule(line("x").onPort(81).show());
        send("another protocol altogether");
        run(ofSeconds(1));
        ab.rule(line("x").show());
        send("another protocol altogether");
        assertThatThrownBy(() -> run(ofSeconds(1))).hasMessageContainingAll("from a to b, port 80", "onPort");
    }

    @Test
    void aWriteThatHoldsSeveralMatchesIsDelayedOnce() {
        connect();
        ab.rule(line("slow").delay(ofSeconds(2)));

        send("slow\nslow\nslow\n");

        assertThat(millisUntil(() -> server.saw("read"))).isEqualTo(2_000);
    }
}
