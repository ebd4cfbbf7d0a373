package dev.replicheck.specs.netty;

import static dev.replicheck.testkit.Faults.crashes;
import static dev.replicheck.testkit.Faults.holds;
import static dev.replicheck.testkit.Faults.partitions;
import static dev.replicheck.testkit.Faults.pauses;
import static dev.replicheck.testkit.Faults.resets;
import static dev.replicheck.testkit.Faults.stalledReaders;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static net.jqwik.api.Arbitraries.integers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.simnet.Host;
import dev.replicheck.simnet.Links;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import io.netty.channel.ChannelHandler;
import javax.net.ssl.SSLException;

/** Netty's own codecs, unchanged, as client and as server. */
class CodecsTest {
    @SimTest(seeds = 10)
    void http1AnswersEveryQuestion(Simulation sim) {
        sim.hashPayloads();
        answersEveryQuestion(sim, new Http1());
    }

    @SimTest(seeds = 10)
    void webSocketAnswersEveryQuestion(Simulation sim) {
        answersEveryQuestion(sim, new WebSocket());
    }

    @SimTest(seeds = 10)
    void http2AnswersEveryQuestion(Simulation sim) {
        sim.hashPayloads();
        answersEveryQuestion(sim, new Http2());
    }

    @SimTest(seeds = 4)
    void tlsAnswersEveryQuestion(Simulation sim) throws SSLException {
        answersEveryQuestion(sim, new Https());
    }

    private static void answersEveryQuestion(Simulation sim, Protocol protocol) {
        sim.links(Links.mobile());
        ChannelHandler pipeline = Protocol.initializer(it -> {
            protocol.serve(it);
            it.addLast(new CloseOnDisconnect());
        });
        sim.host("server")
                .start(host ->
                        host.serverBootstrap().childHandler(pipeline).bind(443).sync());
        Host client = sim.host("client");
        Caller caller = new Caller(client, protocol);
        client.run(caller::connect);

        sim.eventually(
                "every question is answered",
                () -> assertThat(caller.unanswered()).isZero());
        sim.sometimes("the client reconnected", caller::hasReconnected);
        sim.explore()
                .action("ask", integers().between(0, 20_000), padding -> client.run(() -> caller.ask(padding)))
                .pace(ofMillis(300))
                .faults(partitions(), resets(), holds(), pauses(), stalledReaders())
                .faults(crashes().on("server"))
                .runFor(ofSeconds(8));
    }
}
