package dev.replicheck.specs.netty;

import static dev.replicheck.testkit.Faults.partitions;
import static dev.replicheck.testkit.Faults.pauses;
import static java.time.Duration.ofSeconds;
import static net.jqwik.api.Arbitraries.integers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.simnet.Links;
import dev.replicheck.specs.FailingSpec;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.handler.codec.string.StringEncoder;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual's way from an existing server to its first shrunk failure. */
class FirstFailureTest {
    static class ScoreServerSpec {
        ScoreServer server = new ScoreServer();

        // docs:begin own-netty-first-spec
        int scored;

        @SimTest
        void everyPointIsCounted(Simulation sim) throws InterruptedException {
            sim.links(Links.mobile());
            sim.host("server").start(host -> server.start(host.serverBootstrap(), 9000));
            Bootstrap bootstrap = sim.host("player").bootstrap().handler(new StringEncoder());
            Channel player = bootstrap.connect("server", 9000).sync().channel();

            sim.eventually("all points count", () -> assertThat(server.total()).isEqualTo(scored));
            sim.explore()
                    .action("score", integers().between(1, 500), points -> {
                        scored += points;
                        player.writeAndFlush(points + "\n");
                    })
                    .faults(partitions(), pauses())
                    .runFor(ofSeconds(5));
        }
        // docs:end own-netty-first-spec
    }

    @Test
    void theServerThatForgetsFramingFailsInAFewSteps(@TempDir Path output) {
        Throwable failure = FailingSpec.failureOf(output, ScoreServerSpec.class, "everyPointIsCounted");
        assertThat(failure).hasMessageContainingAll("all points count", "shrunk from", "player->server");
        assertThat(failure.getMessage().lines().filter(line -> line.matches("\\s+[\\d.]+s\\s+score\\(\\d+\\).*")))
                .hasSizeBetween(1, 3);
    }

    @SimTest(seeds = 10)
    void theFixedServerPassesTheSameSpec(Simulation sim) throws InterruptedException {
        ScoreServerSpec spec = new ScoreServerSpec();
        spec.server = ScoreServer.fixed();
        spec.everyPointIsCounted(sim);
    }
}
