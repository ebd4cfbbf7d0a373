package dev.replicheck.specs.netty;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import io.netty.channel.Channel;
import io.netty.handler.codec.http2.Http2FrameCodecBuilder;
import io.netty.handler.codec.http2.Http2MultiplexHandler;
import io.netty.handler.codec.http2.Http2StreamChannelBootstrap;
import io.netty.util.ResourceLeakDetector;
import io.netty.util.internal.logging.InternalLoggerFactory;

/** Netty's leak detector speaks when the garbage collector has run, so no run may depend on it. */
class LeakDetectorTest {
    @SimTest(seeds = 1)
    void theBuffersOfAnHttp2StreamAreCountedByItsHost(Simulation sim) throws InterruptedException {
        sim.host("server").listen(80, Protocol.initializer(new Http2()::serve));
        Channel connection = sim.host("client")
                .connect(
                        "server",
                        80,
                        Protocol.initializer(pipeline -> pipeline.addLast(
                                Http2FrameCodecBuilder.forClient().build(),
                                new Http2MultiplexHandler(Protocol.initializer(pushed -> {})))))
                .sync()
                .channel();

        Channel stream =
                new Http2StreamChannelBootstrap(connection).open().sync().getNow();

        assertThat(stream.alloc()).isSameAs(connection.alloc());
    }

    @SimTest(seeds = 1)
    void whatItReportsIsNoWarningOfTheRunThatHappensToBeOn(Simulation sim) {
        sim.host("a")
                .run(() -> InternalLoggerFactory.getInstance(ResourceLeakDetector.class)
                        .error("A test's stand-in for a report"));

        assertThat(sim.warnings()).isEmpty();
    }
}
