package dev.replicheck.specs.ownlayer;

import static dev.replicheck.testkit.Faults.resets;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static net.jqwik.api.Arbitraries.integers;

import dev.replicheck.simnet.Latency;
import dev.replicheck.simnet.Links;
import dev.replicheck.testkit.Fault;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;

class ScoreboardTest {
    private static final List<String> SERVERS = List.of("server-1", "server-2");

    @SimTest(seeds = 30)
    void scoresSurviveResetsAndHandovers(Simulation sim) {
        play(sim, Bug.NONE);
    }

    /** The whole spec. It asserts nothing, since the invariants do. */
    static void play(Simulation sim, Bug bug) {
        sim.links(Links.perfect().withLatency(Latency.fixed(ofMillis(20))));
        Map<String, Scoreboard> boards = new LinkedHashMap<>();
        for (String name : List.of("server-1", "server-2", "alice")) {
            sim.host(name).start(host -> boards.put(name, new Scoreboard(sim, host, SERVERS, bug)));
        }
        sim.host("server-1").run(boards.get("server-1")::lead);
        sim.runFor(ofMillis(200));

        Fault handovers = Fault.of("hand over", step -> {
            String from = step.pick(
                    SERVERS.stream().filter(it -> boards.get(it).leads()).toList());
            String to = SERVERS.get(1 - SERVERS.indexOf(from));
            step.describe("hand over from " + from + " to " + to);
            sim.host(from).run(() -> boards.get(from).handOver(to));
        });
        sim.explore()
                .action(
                        "put",
                        Arbitraries.of("ann", "ben", "cy"),
                        integers().between(1, 99),
                        (player, score) -> SERVERS.forEach(server ->
                                sim.host(server).run(() -> boards.get(server).put(player, score))))
                .faults(resets(), handovers)
                .runFor(ofSeconds(5));
    }
}
