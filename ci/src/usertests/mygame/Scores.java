package mygame;

import static dev.replicheck.testkit.Faults.*;
import static java.time.Duration.*;
import static net.jqwik.api.Arbitraries.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.simnet.Links;
import dev.replicheck.testkit.*;
import io.netty.channel.*;
import io.netty.handler.codec.LineBasedFrameDecoder;
import io.netty.handler.codec.string.*;
import java.util.ArrayList;
import java.util.List;

/** A plain Netty server that adds up the numbers which four players send, with no cluster. */
class Scores {
    private int sent;
    private long counted;

    @SimTest
    void passing(Simulation sim) throws InterruptedException {
        play(sim, true);
    }

    @SimTest
    void failing(Simulation sim) throws InterruptedException {
        play(sim, false);
    }

    private void play(Simulation sim, boolean framed) throws InterruptedException {
        sim.links(Links.mobile());
        sim.host("server")
                .start(host -> host.serverBootstrap().childHandler(counter(framed)).bind(9000));
        List<Channel> players = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            players.add(sim.host("player-" + i)
                    .bootstrap()
                    .handler(new StringEncoder())
                    .connect("server", 9000)
                    .sync()
                    .channel());
        }

        sim.eventually("all points count", () -> assertThat(counted).isEqualTo(sent));
        sim.explore()
                .action("score", integers().between(0, 3), integers().between(1, 500), (player, points) -> {
                    sent += points;
                    players.get(player).writeAndFlush(points + "\n");
                })
                .faults(partitions(), pauses())
                .runFor(ofSeconds(10));
    }

    private ChannelHandler counter(boolean framed) {
        return new ChannelInitializer<>() {
            @Override
            protected void initChannel(Channel channel) {
                if (framed) {
                    channel.pipeline().addLast(new LineBasedFrameDecoder(64));
                }
                channel.pipeline().addLast(new StringDecoder(), new SimpleChannelInboundHandler<String>() {
                    @Override
                    protected void channelRead0(ChannelHandlerContext context, String text) {
                        text.lines().filter(line -> !line.isEmpty()).forEach(line -> counted += Long.parseLong(line));
                    }
                });
            }
        };
    }
}
