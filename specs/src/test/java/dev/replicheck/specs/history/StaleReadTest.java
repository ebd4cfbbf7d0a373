package dev.replicheck.specs.history;

import static dev.replicheck.testkit.Faults.partitions;
import static dev.replicheck.testkit.history.RegisterOp.read;
import static dev.replicheck.testkit.history.RegisterOp.write;
import static java.time.Duration.ofSeconds;
import static net.jqwik.api.Arbitraries.integers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.specs.FailingSpec;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.history.History;
import dev.replicheck.testkit.history.Model;
import dev.replicheck.testkit.history.RegisterOp;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every copy converges, and yet a player who reads his own can be told a price that is known to be out of date. */
class StaleReadTest {
    private static final Game GAME = Game.of(Shop.class);

    private int tickets;

    static class ReadingACopy {
        // docs:begin history-first-spec
        @SimTest
        void bobSeesThePriceThatAnnSet(Simulation sim) {
            Cluster cluster = Cluster.of(GAME).players("ann", "bob").start(sim);
            Replicas<Shop> shop = cluster.spawn("shop", Shop.class);
            cluster.settle();

            History<RegisterOp<Integer>> prices = sim.history("price", Model.register(0));
            sim.explore()
                    .action("ann sets", integers().between(1, 99), price -> {
                        shop.runOn(cluster.client("ann"), it -> {
                            prices.call("ann", write(price)).endsWith(it.setPrice.call(price));
                        });
                    })
                    .action("bob looks", () -> {
                        shop.runOn(cluster.client("bob"), it -> {
                            prices.call("bob", read()).answered(it.price.get());
                        });
                    })
                    .faults(partitions())
                    .runFor(ofSeconds(5));
        }
        // docs:end history-first-spec
    }

    @Test
    void readingACopyFailsInAFewSteps(@TempDir Path output) {
        Throwable failure = FailingSpec.failureOf(output, ReadingACopy.class, "bobSeesThePriceThatAnnSet");

        assertThat(failure)
                .hasMessageContainingAll(
                        "history \"price\": not linearizable. bob's read() was answered 0", "allows only 1.")
                .hasMessageFindingMatch("shrunk from \\d+ steps to [23]\\b");
    }

    @SimTest(seeds = 10)
    void askingTheAuthorityPasses(Simulation sim) {
        Cluster cluster = Cluster.of(GAME).workers(2).players("ann", "bob").start(sim);
        Replicas<Shop> shop = cluster.spawn("shop", Shop.class);
        cluster.settle();

        History<RegisterOp<Integer>> prices = sim.history("price", Model.register(0));
        sim.explore()
                .action("ann sets", integers().between(1, 99), price -> {
                    shop.runOn(cluster.client("ann"), it -> {
                        prices.call("ann", write(price)).endsWith(it.setPrice.call(price));
                    });
                })
                .action("bob asks", () -> {
                    shop.runOn(cluster.client("bob"), it -> {
                        prices.call("bob", read()).endsWith(it.askPrice(tickets++));
                    });
                })
                .faults(partitions(), cluster.handovers())
                .runFor(ofSeconds(5));
    }
}
