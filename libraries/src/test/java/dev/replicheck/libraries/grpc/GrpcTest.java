package dev.replicheck.libraries.grpc;

import static dev.replicheck.testkit.Faults.crashes;
import static dev.replicheck.testkit.Faults.holds;
import static dev.replicheck.testkit.Faults.partitions;
import static dev.replicheck.testkit.Faults.resets;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.simnet.Program;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class GrpcTest {
    @SimTest(seeds = 5)
    void aCallWithRetriesEndsByItsDeadline(Simulation sim) {
        sim.host("server").launch(QuoteServer.class, "50051").awaitOutput("listening", ofSeconds(1));
        Program client = sim.host("client").launch(QuoteClient.class, "server:50051");

        sim.explore()
                .faults(resets(), holds(), partitions(), crashes().on("server"))
                .runFor(ofSeconds(4));

        assertThat(client.awaitExit(ofSeconds(30))).isZero();
        sim.sometimes("a call is answered", client.output().contains("got the price"));
    }
}
