package dev.replicheck.specs.bazaar;

import static dev.replicheck.specs.bazaar.Item.GOLD;
import static dev.replicheck.specs.bazaar.Item.ORE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.rpc.RpcOutcome;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** The rules of the game. These specs set no link faults, so they also run on real sockets. */
@Tag("sockets")
class BazaarTest {
    private static final Offer TEN_ORE = new Offer(ORE.times(10), GOLD.times(3));

    private Cluster cluster;
    private Client alice;
    private Client bob;
    private Replicas<Bag> alicesBag;
    private Replicas<Bag> bobsBag;

    @BeforeEach
    void openTheBazaar(Simulation sim) {
        cluster = Cluster.of(Bazaar.GAME).workers(2).players("alice", "bob").start(sim);
        alice = cluster.client("alice");
        bob = cluster.client("bob");
        alicesBag = cluster.spawn(Bazaar.bag("alice", ORE.times(12)));
        bobsBag = cluster.spawn(Bazaar.bag("bob", GOLD.times(5)).on("worker-2"));
        cluster.settle();
    }

    @SimTest(seeds = 3)
    void aGiftMovesFromOneBagToTheOther() {
        alicesBag.runOn(alice, bag -> bag.give.call(bobsBag.as(Stash.class).ref(), ORE.times(4)));
        cluster.settle();

        assertThat(alicesBag.on(alice).slots.values()).containsExactly(ORE.times(8));
        assertThat(bobsBag.on(bob).slots.values()).containsExactlyInAnyOrder(ORE.times(4), GOLD.times(5));
    }

    @SimTest(seeds = 3)
    void nobodyGivesWhatTheyLackOrWhatIsNotTheirs() {
        List<RpcOutcome> theft = new ArrayList<>();

        alicesBag.runOn(alice, bag -> bag.give.call(bobsBag.as(Stash.class).ref(), ORE.times(13)));
        alicesBag.runOn(
                bob,
                bag -> bag.give
                        .call(bobsBag.as(Stash.class).ref(), ORE.times(1))
                        .onOutcome(theft::add));
        cluster.settle();

        assertThat(theft).containsExactly(RpcOutcome.REFUSED);
        assertThat(alicesBag.latest().count(ORE)).isEqualTo(12);
    }

    @SimTest(seeds = 3)
    void ofTwoWhoLootTheLastOfAChestOneGetsIt() {
        Replicas<Chest> chest = cluster.spawn(Bazaar.chest("chest", ORE.times(7)));
        cluster.settle();

        chest.runOn(alice, it -> it.loot.call(alicesBag.as(Stash.class).ref(), ORE.times(7)));
        chest.runOn(bob, it -> it.loot.call(bobsBag.as(Stash.class).ref(), ORE.times(7)));
        cluster.settle();

        assertThat(chest.on(alice).slots).isEmpty();
        assertThat(List.of(alicesBag.latest().count(ORE), bobsBag.latest().count(ORE)))
                .isIn(List.of(19, 0), List.of(12, 7));
    }

    @SimTest(seeds = 3)
    void aTradeSwapsBothSidesAcrossAHandoverAndAReconnect() {
        alicesBag.runOn(alice, bag -> bag.offer.call(TEN_ORE));
        cluster.settle();

        bobsBag.runOn(bob, bag -> bag.buy.call(alicesBag.ref(), TEN_ORE));
        cluster.handOver(alicesBag, cluster.worker(2));
        bob.reconnect();
        cluster.settle();

        assertThat(alicesBag.on(bob).offers).isEmpty();
        assertThat(alicesBag.on(alice).slots.values()).containsExactlyInAnyOrder(ORE.times(2), GOLD.times(3));
        assertThat(bobsBag.on(bob).slots.values()).containsExactlyInAnyOrder(ORE.times(10), GOLD.times(2));
    }

    @SimTest(seeds = 3)
    void thePaymentForAWithdrawnOfferComesBack() {
        alicesBag.runOn(alice, bag -> {
            bag.offer.call(TEN_ORE);
            bag.withdraw.call(TEN_ORE.goods());
        });
        cluster.settle();

        bobsBag.runOn(bob, bag -> bag.buy.call(alicesBag.ref(), TEN_ORE));
        cluster.settle();

        assertThat(alicesBag.latest().slots.values()).containsExactly(ORE.times(12));
        assertThat(bobsBag.latest().slots.values()).containsExactly(GOLD.times(5));
    }

    @Tag("R9")
    @SimTest(seeds = 3)
    void aGiftArrivesOnceWhenTheSendersWorkerStopsMidway(Simulation sim) {
        alicesBag.runOn(alice, bag -> bag.give.call(bobsBag.as(Stash.class).ref(), ORE.times(4)));
        sim.runUntil("the gift has left", () -> alicesBag.latest().count(ORE) == 8);

        cluster.worker(1).stop();
        sim.runUntil("the gift has arrived", () -> bobsBag.latest().count(ORE) == 4);
        cluster.settle();

        assertThat(alicesBag.on(alice).count(ORE)).isEqualTo(8);
        assertThat(bobsBag.on(bob).count(ORE)).isEqualTo(4);
    }
}
