package dev.replicheck.specs.javanet;

import static dev.replicheck.testkit.Faults.partitions;
import static dev.replicheck.testkit.Faults.pauses;
import static dev.replicheck.testkit.Faults.resets;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.replicheck.simnet.Links;
import dev.replicheck.simnet.Program;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class HttpTest {
    @Tag("J9")
    @SimTest(seeds = 5)
    void aClientThatRetriesGetsEveryAnswer(Simulation sim) {
        sim.links(Links.mobile());
        sim.host("web").launch(() -> {
            HttpServer server = HttpServer.create(new InetSocketAddress(80), 0);
            server.createContext("/", exchange -> exchange.sendResponseHeaders(204, -1));
            server.start();
        });
        Program client = sim.host("client").launch(() -> {
            HttpClient http = HttpClient.newHttpClient();
            HttpRequest get = HttpRequest.newBuilder(URI.create("http://web/"))
                    .timeout(ofSeconds(2))
                    .build();
            for (int answers = 0; answers < 20; Thread.sleep(200)) {
                try {
                    int status = http.send(get, HttpResponse.BodyHandlers.discarding())
                            .statusCode();
                    System.out.println(++answers + ": " + status);
                } catch (IOException e) {
                    System.out.println("trying again after " + e);
                }
            }
        });

        sim.explore().faults(resets(), partitions(), pauses()).runFor(ofSeconds(5));

        assertThat(client.awaitExit(ofMinutes(1))).isZero();
        assertThat(client.output()).contains("20: 204");
    }
}
