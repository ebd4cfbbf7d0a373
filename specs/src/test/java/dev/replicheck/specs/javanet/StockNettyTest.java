package dev.replicheck.specs.javanet;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.simnet.Links;
import dev.replicheck.simnet.Program;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class StockNettyTest {
    @Tag("J11")
    @SimTest(seeds = 5)
    void aClientFindsItsServerByDnsAndIsEchoedOverABadLink(Simulation sim) {
        sim.hashPayloads();
        sim.links(Links.mobile());
        sim.host("server").launch(EchoServer.class, "7").awaitOutput("listening", ofSeconds(1));
        Program client = sim.host("client").launch(EchoClient.class, "server", "7");

        assertThat(client.awaitExit(ofMinutes(2))).isZero();
        assertThat(client.output()).contains("echoed 100 by server/10.0.0.1:7");
    }

    @SimTest(seeds = 1)
    void anUnknownNameFailsInNettysResolver(Simulation sim) {
        Program client = sim.host("client").launch(EchoClient.class, "nowhere.invalid", "7");

        client.awaitExit(ofSeconds(1));
        assertThat(client.output()).contains("UnknownHostException", "Failed to resolve 'nowhere.invalid'");
    }
}
