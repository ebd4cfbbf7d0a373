package dev.replicheck.specs.netty;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.simnet.Host;
import dev.replicheck.simnet.Link;
import dev.replicheck.simnet.Links;
import dev.replicheck.simnet.MessageRule;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.LineBasedFrameDecoder;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.HttpClientCodec;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.string.StringDecoder;
import io.netty.handler.codec.string.StringEncoder;
import java.util.ArrayList;
import java.util.List;

class LinksTest {
    private final ScoreServer scores = ScoreServer.fixed();

    private Channel connect(Host player, Host server) throws InterruptedException {
        scores.start(server.serverBootstrap(), 9000);
        return player.bootstrap()
                .handler(new StringEncoder())
                .connect("server", 9000)
                .sync()
                .channel();
    }

    @SimTest(seeds = 5)
    void aLinkCanBeChangedInMidRun(Simulation sim) throws InterruptedException {
        Host player = sim.host("player");
        Host server = sim.host("server");
        Channel channel = connect(player, server);

        sim.links(Links.lan());
        sim.links(player, Links.mobile().withLoss(0.03));

        Link uplink = sim.link(player, server);
        uplink.hold();
        channel.writeAndFlush("7\n");
        sim.runFor(ofSeconds(3));
        assertThat(scores.total()).isZero();

        uplink.release();
        sim.runUntil("the points arrive", () -> scores.total() == 7);
    }

    @SimTest(seeds = 1)
    void aRuleDelaysOneRequestAndWhatIsBehindIt(Simulation sim) throws InterruptedException {
        Host client = sim.host("client");
        Host server = sim.host("server");
        List<String> seen = new ArrayList<>();
        ChannelHandler log = Protocol.on(
                HttpRequest.class,
                (context, request) ->
                        seen.add(request.uri() + " at " + sim.now().toSeconds()));
        server.listen(80, Protocol.initializer(it -> it.addLast(new HttpServerCodec(), log)));
        Channel channel =
                client.connect("server", 80, new HttpClientCodec()).sync().channel();

        // docs:begin own-netty-rule
        MessageRule slowPurchases = MessageRule.on(HttpRequest.class, HttpRequestDecoder::new)
                .matching(request -> request.uri().equals("/buy"))
                .delay(ofSeconds(2));
        sim.link(client, server).rule(slowPurchases);
        // docs:end own-netty-rule

        for (String uri : List.of("/look", "/buy", "/leave")) {
            channel.writeAndFlush(new DefaultFullHttpRequest(HttpVersion.HTTP_1_1, HttpMethod.GET, uri));
        }
        sim.runFor(ofSeconds(3));
        assertThat(seen).containsExactly("/look at 0", "/buy at 2", "/leave at 2");
    }

    @SimTest(seeds = 10)
    void embeddedChannelsAreJoinedInOneCall(Simulation sim) {
        sim.links(Links.hostile());
        EmbeddedChannel client = new EmbeddedChannel(new StringEncoder());
        EmbeddedChannel server = new EmbeddedChannel(new LineBasedFrameDecoder(80), new StringDecoder());
        sim.connect(sim.host("client"), client, sim.host("server"), server);

        client.writeOutbound("hello\n");
        sim.runUntil("the line arrives", () -> !server.inboundMessages().isEmpty());
        assertThat(server.<String>readInbound()).isEqualTo("hello");
    }

    // docs:begin network-first
    @SimTest(seeds = 5)
    void aHeldLineArrivesLate(Simulation sim) {
        Host player = sim.host("player");
        Host server = sim.host("server");
        sim.links(player, Links.mobile().withLoss(0.03));
        var sender = new EmbeddedChannel(new StringEncoder());
        var receiver = new EmbeddedChannel(new LineBasedFrameDecoder(80), new StringDecoder());
        sim.connect(player, sender, server, receiver);

        sim.link(player, server).hold();
        sender.writeOutbound("hello\n");
        sim.runFor(ofSeconds(3));
        assertThat(receiver.inboundMessages()).isEmpty();

        sim.link(player, server).release();
        sim.runUntil("the line arrives", () -> receiver.inboundMessages().contains("hello"));
    }
    // docs:end network-first
}
