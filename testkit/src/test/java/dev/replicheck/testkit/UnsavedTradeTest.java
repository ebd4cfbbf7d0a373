package dev.replicheck.testkit;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.rpc.Rpc0;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The downtime budget must not hide a bug that needs a worker's crash, early in a short exploration or among cheaper faults. */
class UnsavedTradeTest extends Searches {
    static final class Trader extends NetworkBehaviour {
        @Persist
        final NetworkVariable<Integer> gems = new NetworkVariable<>(0);

        final Rpc0 receive = Rpc.toAuthority().fromWorkersOnly().handle(call -> gems.set(gems.get() + 1));
        final Rpc0 sell = Rpc.toAuthority().fromAnyClient().handle(call -> sellOne());

        private void sellOne() {
            node().find("buyer", Trader.class).filter(buyer -> gems.get() > 0).ifPresent(buyer -> {
                gems.set(gems.get() - 1);
                buyer.receive.call();
            });
        }
    }

    private static final Game GAME = Game.of(Trader.class);

    @ParameterizedTest
    @CsvSource({"1, false", "1000, true"})
    void theDefaultSearchFindsIt(int gems, boolean everyFault) {
        assertThat(finding("seeds=100 shrink=0", sim -> trade(sim, gems, everyFault))
                        .identity())
                .isEqualTo("no gem is copied");
    }

    private static void trade(Simulation sim, int gems, boolean everyFault) {
        Cluster cluster = Cluster.of(GAME).workers(2).players("ann").start(sim);
        Replicas<Trader> seller =
                cluster.spawn(Spawn.of("seller", Trader.class).persistent().init(it -> it.gems.set(gems)));
        Replicas<Trader> buyer =
                cluster.spawn(Spawn.of("buyer", Trader.class).persistent().on("worker-2"));
        cluster.settle();

        sim.eventually(
                "no gem is copied",
                () -> seller.latest().gems.get() + buyer.latest().gems.get() <= gems);
        sim.explore()
                .action("sell", () -> seller.runOn(cluster.client("ann"), it -> it.sell.call()))
                .faults(everyFault ? cluster.everyFault() : cluster.crashes())
                .runFor(ofSeconds(10));
    }
}
