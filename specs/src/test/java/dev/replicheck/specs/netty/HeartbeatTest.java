package dev.replicheck.specs.netty;

import static dev.replicheck.testkit.Faults.clockDrift;
import static dev.replicheck.testkit.Faults.crashes;
import static dev.replicheck.testkit.Faults.halfOpenConnections;
import static dev.replicheck.testkit.Faults.longPartitions;
import static dev.replicheck.testkit.Faults.longPauses;
import static dev.replicheck.testkit.Faults.resets;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.simnet.Host;
import dev.replicheck.simnet.Links;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.handler.timeout.IdleState;
import io.netty.handler.timeout.IdleStateEvent;
import io.netty.handler.timeout.IdleStateHandler;

/** Both ends beat every second and hang up after four silent ones, and the client then dials again. */
class HeartbeatTest {
    private ChannelGroup sessions;
    private Channel connection;
    private int silences;

    @SimTest(seeds = 15)
    void oneLiveSessionIsLeftAfterAnyFault(Simulation sim) {
        sim.hashPayloads();
        sim.links(Links.hostile());
        sim.host("server").start(this::serve);
        sim.host("client").start(this::dial);

        sim.sometimes("an end hung up on silence", () -> silences > 0);
        sim.eventually("the server has the client's session and no other", () -> {
            assertThat(connection.isActive()).isTrue();
            assertThat(sessions.stream().map(Channel::remoteAddress)).containsExactly(connection.localAddress());
        });
        sim.explore()
                .faults(longPartitions(), longPauses(), crashes(), halfOpenConnections(), resets(), clockDrift())
                .runFor(ofSeconds(30));
    }

    @SimTest(seeds = 3)
    void aHostileLinkAloneLeavesTheSessionUpMostOfTheTime(Simulation sim) {
        sim.links(Links.hostile());
        sim.host("server").start(this::serve);
        sim.host("client").start(this::dial);
        int secondsUp = 0;
        for (int second = 0; second < 300; second++) {
            sim.runFor(ofSeconds(1));
            secondsUp += connection.isActive() ? 1 : 0;
        }
        assertThat(secondsUp).isGreaterThan(270);
    }

    private void serve(Host host) throws InterruptedException {
        sessions = new DefaultChannelGroup(host.eventLoopGroup().next());
        ChannelHandler pipeline = Protocol.initializer(it -> sessions.add(beat(it).channel()));
        host.serverBootstrap().childHandler(pipeline).bind(7).sync();
    }

    private void dial(Host host) {
        connection = host.bootstrap()
                .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, 4_000)
                .handler(Protocol.initializer(this::beat))
                .connect("server", 7)
                .channel();
        connection.closeFuture().addListener(closed -> host.schedule(ofMillis(500), () -> dial(host)));
    }

    private ChannelPipeline beat(ChannelPipeline pipeline) {
        return pipeline.addLast(new IdleStateHandler(4, 1, 0), new ChannelInboundHandlerAdapter() {
            @Override
            public void userEventTriggered(ChannelHandlerContext context, Object event) {
                if (((IdleStateEvent) event).state() == IdleState.WRITER_IDLE) {
                    context.writeAndFlush(context.alloc().buffer(1).writeByte(0));
                } else {
                    silences++;
                    context.close();
                }
            }
        });
    }
}
