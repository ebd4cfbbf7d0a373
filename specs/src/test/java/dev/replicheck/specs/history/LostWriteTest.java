package dev.replicheck.specs.history;

import static dev.replicheck.testkit.history.RegisterOp.read;
import static dev.replicheck.testkit.history.RegisterOp.write;
import static java.time.Duration.ofSeconds;
import static net.jqwik.api.Arbitraries.integers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.specs.FailingSpec;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.history.History;
import dev.replicheck.testkit.history.Model;
import dev.replicheck.testkit.history.RegisterOp;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A shop that confirms a price before it is saved has told a lie if its worker then crashes. */
class LostWriteTest {
    static class ConfirmingAtOnce {
        Class<? extends Shop> type = Shop.class;
        int tickets;

        @SimTest
        void aConfirmedPriceStays(Simulation sim) {
            Cluster cluster =
                    Cluster.of(Game.of(type)).workers(2).players("ann").start(sim);
            Replicas<Shop> shop =
                    cluster.spawn(Spawn.of("shop", type).persistent()).as(Shop.class);
            Client ann = cluster.client("ann");
            cluster.settle();

            History<RegisterOp<Integer>> prices = sim.history("price", Model.register(0));
            Runnable ask =
                    () -> shop.runOn(ann, it -> prices.call("ann", read()).endsWith(it.askPrice(tickets++)));
            sim.explore()
                    .action("set", integers().between(1, 99), price -> {
                        shop.runOn(
                                ann, it -> prices.call("ann", write(price)).endsWith(it.changePrice(tickets++, price)));
                    })
                    .action("ask", ask)
                    .faults(cluster.crashes())
                    .runFor(ofSeconds(5));
            // A last read, once all has healed, shows what was lost.
            ask.run();
        }
    }

    @Test
    void confirmingAtOnceFailsInAFewSteps(@TempDir Path output) {
        Throwable failure = FailingSpec.failureOf(output, ConfirmingAtOnce.class, "aConfirmedPriceStays");

        assertThat(failure)
                .hasMessageContainingAll("ann's read() was answered 0", "allows only 1.", "crash")
                .hasMessageFindingMatch("shrunk from \\d+ steps to [23]\\b");
    }

    @SimTest(seeds = 10)
    void confirmingOnceSavedPassesTheSameSpec(Simulation sim) {
        ConfirmingAtOnce spec = new ConfirmingAtOnce();
        spec.type = Shop.Careful.class;
        spec.aConfirmedPriceStays(sim);
    }
}
