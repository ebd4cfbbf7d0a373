package dev.replicheck.specs.history;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static net.jqwik.api.Arbitraries.integers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.simnet.Host;
import dev.replicheck.specs.FailingSpec;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.history.Effect;
import dev.replicheck.testkit.history.History;
import dev.replicheck.testkit.history.Model;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A model of one's own, on code that knows no cluster: a till that looks at its stock, waits for payment, and sells. */
class OwnModelTest {
    // docs:begin history-own-model
    record Buy(String item, int count) {}

    static final Model<Integer, Buy> STOCK = Model.of(10, OwnModelTest::sell).splitBy(Buy::item);

    static Effect<Integer> sell(int left, Buy buy) {
        return buy.count() <= left ? new Effect<>(left - buy.count(), "sold") : new Effect<>(left, "sold out");
    }
    // docs:end history-own-model

    static class Till {
        final Map<String, Integer> stock = new HashMap<>(Map.of("sword", 10, "shield", 10));
        boolean reserves;

        CompletableFuture<String> buy(Host host, Buy buy) {
            if (stock.get(buy.item()) < buy.count()) {
                return CompletableFuture.completedFuture("sold out");
            }
            Runnable take = () -> stock.merge(buy.item(), -buy.count(), Integer::sum);
            CompletableFuture<String> paid = new CompletableFuture<>();
            if (reserves) {
                take.run();
            } else {
                paid.thenRun(take);
            }
            host.schedule(ofMillis(80), () -> paid.complete("sold"));
            return paid;
        }

        @SimTest
        void nothingIsSoldTwice(Simulation sim) {
            History<Buy> sales = sim.history("sales", STOCK);
            sim.explore()
                    .action("buy", step -> {
                        Buy buy = new Buy(
                                step.pick(List.of("sword", "shield")),
                                step.draw(integers().between(1, 10)));
                        sales.call("ann", buy).endsWith(buy(sim.host("till"), buy));
                    })
                    .runFor(ofSeconds(1));
        }
    }

    @Test
    void sellingAfterThePaymentOversells(@TempDir Path output) {
        Throwable failure = FailingSpec.failureOf(output, Till.class, "nothingIsSoldTwice");
        assertThat(failure).hasMessageContainingAll("was answered \"sold\"", "allows only \"sold out\"");
    }

    @SimTest(seeds = 10)
    void reservingFirstPassesTheSameSpec(Simulation sim) {
        Till till = new Till();
        till.reserves = true;
        till.nothingIsSoldTwice(sim);
    }
}
