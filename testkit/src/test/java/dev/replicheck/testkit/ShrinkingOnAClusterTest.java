package dev.replicheck.testkit;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.rpc.Rpc2;
import dev.replicheck.simnet.Links;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.internal.search.Finding;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Bugs across two entities, where many steps of a seed only put things in the right place at the right time. */
class ShrinkingOnAClusterTest extends Searches {
    enum Mistake {
        /** The wallet pays and the shop sells, and each is saved in its own time. */
        NEITHER_WAITS,
        /** The wallet waits for its save, but keeps no note of an order that it has yet to pass on. */
        FORGETS_THE_ORDER,
        /** The shop is asked first, and the wallet pays when it hears back. */
        PAYS_ON_THE_ANSWER
    }

    static final class Shop extends NetworkBehaviour {
        @Persist
        final NetworkVariable<Integer> earned = new NetworkVariable<>(0);

        final Rpc<Integer> sell =
                Rpc.toAuthority().fromWorkersOnly().handle((price, call) -> earned.set(earned.get() + price));
    }

    static final class Wallet extends NetworkBehaviour {
        @Persist
        final NetworkVariable<Integer> spent = new NetworkVariable<>(0);

        final Rpc2<Mistake, Integer> order = Rpc.toAuthority().handle((mistake, price, call) -> buy(mistake, price));
        final Rpc<Integer> pay = Rpc.toAuthority().fromWorkersOnly().handle((price, call) -> spend(price));

        private void buy(Mistake mistake, int price) {
            node().find("shop", Shop.class).ifPresent(shop -> {
                switch (mistake) {
                    case NEITHER_WAITS -> {
                        spend(price);
                        shop.sell.call(price);
                    }
                    case FORGETS_THE_ORDER -> {
                        spend(price);
                        whenSaved().then(() -> node().find("shop", Shop.class).ifPresent(it -> it.sell.call(price)));
                    }
                    case PAYS_ON_THE_ANSWER -> shop.sell.call(price).onOutcome(outcome -> pay.call(price));
                }
            });
        }

        private void spend(int price) {
            spent.set(spent.get() + price);
        }
    }

    private static final Game GAME = Game.of(Shop.class, Wallet.class);
    private static final List<String> PLAYERS = List.of("ann", "bob");

    static void purchases(Simulation sim, Mistake mistake, boolean everyFault) {
        Cluster cluster = Cluster.of(GAME)
                .workers(3)
                .players("ann", "bob")
                .links(Links.wifi())
                .start(sim);
        Replicas<Shop> shop = cluster.spawn(Spawn.of("shop", Shop.class).persistent());
        List<Replicas<Wallet>> wallets = new ArrayList<>();
        PLAYERS.forEach(player -> wallets.add(cluster.spawn(
                Spawn.of(player + "'s wallet", Wallet.class).owner(player).persistent())));
        cluster.settle();

        sim.eventually(
                "gold is conserved",
                () -> assertThat(shop.latest().earned.get())
                        .isEqualTo(wallets.stream()
                                .mapToInt(it -> it.latest().spent.get())
                                .sum()));
        sim.explore()
                .action("order", step -> {
                    String player = step.pick(PLAYERS);
                    int price = step.between(1, 100);
                    wallets.get(PLAYERS.indexOf(player))
                            .runOn(cluster.client(player), it -> it.order.call(mistake, price));
                })
                .faults(everyFault ? cluster.everyFault() : cluster.crashes().and(cluster.handovers()))
                .runFor(ofSeconds(10));
    }

    @ParameterizedTest
    @CsvSource({
        "NEITHER_WAITS, true, 1",
        "NEITHER_WAITS, false, 2",
        "FORGETS_THE_ORDER, true, 3",
        "PAYS_ON_THE_ANSWER, true, 4"
    })
    void aPurchaseThatNeedsOneOrderAndOneCrashEndsAtTwoOrThreeSteps(Mistake mistake, boolean everyFault, int series) {
        Finding finding = finding("seeds=1000 series=" + series, sim -> purchases(sim, mistake, everyFault));

        assertThat(finding.identity()).isEqualTo("gold is conserved");
        assertThat(finding.plan().steps()).as(finding.error().getMessage()).hasSizeBetween(2, 3);
    }
}
