package dev.replicheck.libraries.redis;

import static dev.replicheck.testkit.Faults.crashes;
import static dev.replicheck.testkit.Faults.partitions;
import static dev.replicheck.testkit.Faults.pauses;
import static dev.replicheck.testkit.Faults.resets;
import static java.time.Duration.ofSeconds;

import dev.replicheck.simnet.Program;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class LettuceTest {
    @SimTest(seeds = 5)
    void aShardedSubscriptionOutlivesAReconnect(Simulation sim) {
        sim.host("redis").launch(RespServer.class, "6379").awaitOutput("listening", ofSeconds(1));
        Program desk = sim.host("desk").launch(NewsDesk.class, "redis://redis:6379");
        desk.awaitOutput("heard", ofSeconds(1));

        sim.explore()
                .faults(resets(), partitions(), pauses(), crashes().on("redis"))
                .runFor(ofSeconds(4));

        int soFar = desk.output().length();
        sim.eventually("the subscriber hears a new story", () -> desk.output().indexOf("heard", soFar) >= 0);
    }
}
