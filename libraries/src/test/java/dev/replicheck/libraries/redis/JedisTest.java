package dev.replicheck.libraries.redis;

import static dev.replicheck.testkit.Faults.holds;
import static dev.replicheck.testkit.Faults.resets;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.simnet.Program;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class JedisTest {
    @SimTest(seeds = 5)
    void aPoolGetsBackEveryConnectionThatItLends(Simulation sim) {
        sim.host("redis").launch(RespServer.class, "6379").awaitOutput("listening", ofSeconds(1));
        Program client = sim.host("client").launch(Pingers.class, "redis", "6379");

        sim.explore().faults(resets(), holds()).runFor(ofSeconds(1));

        assertThat(client.awaitExit(ofMinutes(1))).isZero();
        assertThat(client.output().lines()).contains("0 connections are still lent");
    }
}
