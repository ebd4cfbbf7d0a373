package dev.replicheck.libraries.vertx;

import static dev.replicheck.testkit.Faults.holds;
import static dev.replicheck.testkit.Faults.pauses;
import static dev.replicheck.testkit.Faults.slowHosts;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.simnet.Program;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import java.util.List;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class VertxTest {
    @SimTest(seeds = 5)
    void anHttp2AnswerSurvivesAGracefulShutdown(Simulation sim) {
        Program server = sim.host("server").launch(OrderServer.class, "8080");
        server.awaitOutput("listening", ofSeconds(1));
        Program client = sim.host("client").launch(OrderClient.class, "server", "8080");

        sim.explore()
                .action("stop the server", server::terminate)
                .when(server::isRunning)
                .pace(ofSeconds(1))
                .faults(holds(), pauses(), slowHosts())
                .runFor(ofSeconds(2));

        assertThat(client.awaitExit(ofSeconds(60))).isZero();
        assertThat(orders(client, "confirmed "))
                .as("every order that the server took is confirmed")
                .containsExactlyInAnyOrderElementsOf(orders(server, "took "));
        sim.sometimes("an order is confirmed", client.output().contains("confirmed"));
    }

    private static List<String> orders(Program program, String verb) {
        return program.output()
                .lines()
                .filter(line -> line.startsWith(verb))
                .map(line -> line.substring(verb.length()))
                .toList();
    }
}
