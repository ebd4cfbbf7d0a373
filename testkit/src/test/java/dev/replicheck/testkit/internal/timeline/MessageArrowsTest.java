package dev.replicheck.testkit.internal.timeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.fail;

import dev.replicheck.simnet.Latency;
import dev.replicheck.simnet.LinkProfile;
import dev.replicheck.simnet.Links;
import dev.replicheck.testkit.Simulation;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Every message has its arrow, and says what became of it. */
class MessageArrowsTest extends Pages {
    private static final LinkProfile LINKS = Links.perfect().withLatency(Latency.fixed(ofMillis(10)));
    private static final String ARROWS = "page.chart.targets.filter(it => it.event.kind === 'message')";

    @Test
    void messagesOfOneRouteAndInstantEachGetAnArrowThatCanBeClicked() throws IOException {
        open("fan", sim -> {
            Channel channel = connect(sim, LINKS);
            send(channel, "delta", "transfer", "result");
            failSoon(sim);
        });

        for (String name : List.of("delta", "transfer", "result")) {
            clickInChart("it.event.text.includes('" + name + "')");
            assertThat(browser.text("h2")).contains(name);
        }
        assertThat(browser.list("page.chart.labels.map(it => it.text)")).contains("delta", "transfer", "result");
    }

    @Test
    void aBurstTooLargeToFanOutIsCounted() throws IOException {
        open("burst", sim -> {
            send(
                    connect(sim, LINKS),
                    IntStream.range(0, 100).mapToObj(i -> "m" + i).toArray(String[]::new));
            failSoon(sim);
        });

        assertThat(browser.list(ARROWS + ".map(it => it.event.text)")).hasSize(12);
        assertThat(browser.list("page.chart.labels.map(it => it.text)")).contains("88 more messages");
    }

    @Test
    void aMessageThatAPauseHeldBackSaysWhenItArrivedAndWhenItWasRead() throws IOException {
        open("paused", sim -> {
            Channel channel = connect(sim, LINKS);
            send(channel, "early");
            sim.runFor(ofMillis(100));
            sim.host("server").pause();
            send(channel, "held");
            sim.runFor(ofMillis(100));
            sim.host("server").resume();
            sim.runFor(ofMillis(100));
            sim.host("server").stopReading();
            send(channel, "late");
            failSoon(sim);
        });

        assertThat(browser.texts(".row"))
                .contains(
                        "1.0000s client MESSAGE \"early\" → server arrived 1.0100s",
                        "1.1000s client DELAYED \"held\" → server arrived 1.1100s, read 1.2000s",
                        "1.3000s client MESSAGE \"late\" → server arrived 1.3100s, never read");
        clickInChart("it.event.fate === 'delayed'");
        assertThat(browser.text("h2 + .facts"))
                .endsWith("Arrived at 1.110000s, after 10 ms, and lay unread until 1.200000s: server is paused.");
        clickInChart("it.event.fate === 'in flight'");
        assertThat(browser.text("h2 + .facts")).endsWith("still unread at the end: server has stopped reading.");
    }

    @Test
    void aDatagramThatAPauseHeldBackIsMarkedToo() throws IOException {
        open("lost", Pages::bobMissesAWrite);

        browser.find("#search").sendKeys("delayed paused");

        assertThat(browser.texts(".row").get(0)).endsWith("gem 1\" → alice arrived 0.1200s, read 0.1500s");
    }

    @Test
    void readsThatSplitOrJoinMessagesAreShown() throws IOException {
        open("joined", sim -> {
            send(connect(sim, LINKS), "four", "eighteen");
            failSoon(sim);
        });
        assertThat(browser.texts(".row:has(.message) small"))
                .containsExactly("arrived 1.0100s", "arrived 1.0100s, read together with the one before");

        open("split", sim -> {
            send(connect(sim, LINKS.withSplitting(1)), "42");
            failSoon(sim);
        });
        assertThat(browser.text(".row:has(.message)")).endsWith("split after byte 1");
    }

    @Test
    void bytesThatNothingDecodesAreDumpedInHex() throws IOException {
        byte[] bytes = new byte[300];
        System.arraycopy("\0\1<b>\u007f".getBytes(UTF_8), 0, bytes, 0, 6);
        bytes[17] = (byte) 0xff;
        open("binary", sim -> {
            connect(sim, LINKS).writeAndFlush(Unpooled.wrappedBuffer(bytes));
            failSoon(sim);
        });

        clickInChart("it.event.text === '300 bytes'");

        assertThat(browser.find(".dump").getText().lines())
                .hasSize(17)
                .startsWith(
                        "00: 00 01 3c 62 3e 7f 00 00 00 00 00 00 00 00 00 00  ..<b>...........",
                        "10: 00 ff 00 00 00 00 00 00 00 00 00 00 00 00 00 00  ................")
                .endsWith("and 44 more bytes");
    }

    /** A connection, at one second, to a server that only reads. */
    private static Channel connect(Simulation sim, LinkProfile links) throws InterruptedException {
        sim.links(links);
        sim.host("server")
                .start(host -> host.serverBootstrap()
                        .childHandler(new ChannelInboundHandlerAdapter())
                        .bind(80));
        Channel channel = sim.host("client")
                .bootstrap()
                .handler(new ChannelInboundHandlerAdapter())
                .connect("server", 80)
                .sync()
                .channel();
        sim.runFor(ofSeconds(1).minus(sim.now()));
        return channel;
    }

    private static void send(Channel channel, String... texts) {
        for (String text : texts) {
            channel.write(Unpooled.copiedBuffer(text, UTF_8));
        }
        channel.flush();
    }

    private static void failSoon(Simulation sim) {
        sim.runFor(ofMillis(100));
        fail("it went wrong");
    }
}
