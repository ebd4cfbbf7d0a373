package dev.replicheck.specs.rpc;

import static dev.replicheck.testkit.Faults.partitions;
import static dev.replicheck.testkit.Faults.resets;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.rpc.RpcCall;
import dev.replicheck.runtime.rpc.RpcOutcome;
import dev.replicheck.runtime.rpc.RpcReasons;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.check.Invariant;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.GameNode;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Wiretap;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

class AnswersTest {
    private final List<Object> heard = new ArrayList<>();
    private final List<RpcCall> calls = new ArrayList<>();
    private Cluster cluster;
    private Client alice;
    private Replicas<Shop> shop;

    @BeforeEach
    void openTheShop(Simulation sim) {
        cluster = Cluster.of(Shop.GAME).workers(2).players("alice", "bob").start(sim);
        alice = cluster.client("alice");
        shop = cluster.spawn("shop", Shop.class);
        cluster.settle();
    }

    @Tag("R5")
    @Tag("sockets")
    @SimTest(seeds = 1)
    void aClientAndAWorkerEachGetAValueOrAReason() {
        for (GameNode caller : List.of(alice, cluster.worker(2), cluster.worker(1))) {
            buy(caller, 100);
            buy(caller, 999);
            cluster.settle();
        }

        assertThat(heard)
                .containsExactly(
                        300, "There are 900 for sale", 300, "There are 800 for sale", 300, "There are 700 for sale");
    }

    @Tag("R5")
    @SimTest(seeds = 1)
    void anAnswerGoesToNoOtherClient() {
        Wiretap toBob = cluster.tap().to(cluster.client("bob"));

        call(alice, it -> it.catalogue.call(10).onAnswer(heard::add));
        cluster.settle();

        assertThat(heard).hasSize(1);
        assertThat(toBob).sawNothing();
    }

    @Tag("R5")
    @SimTest(seeds = 3)
    void eachAnswerComesOnceAcrossHandoversAndReconnects(Simulation sim) {
        List<Integer> prices = new ArrayList<>();
        sim.explore()
                .pace(ofMillis(200))
                .action("buy", () -> {
                    prices.add(3 * (prices.size() % 9 + 1));
                    buy(alice, prices.get(prices.size() - 1) / 3);
                })
                .faults(cluster.handovers(), cluster.reconnects(), partitions(), resets())
                .runFor(ofSeconds(4));

        assertThat(heard).containsExactlyInAnyOrderElementsOf(prices);
    }

    @Tag("R5")
    @Tag("slow")
    @SimTest(seeds = 1)
    void moreAnswersThanAnEntityKeepsAllArriveThoughTheFirstAreLost(Simulation sim) {
        sim.link(cluster.gateway(1).host(), alice.host()).hold();
        for (int i = 0; i < 80; i++) {
            call(alice, it -> it.catalogue.call(60_000).onAnswer(heard::add));
        }

        loseTheAnswersAndHandOver(sim);

        assertThat(heard).hasSize(80);
    }

    @Tag("R6")
    @SimTest(seeds = 1)
    void aHandlerThatThrowsIsNoSuccessEvenWhenTheNextAuthorityRepeatsTheAnswer(Simulation sim) {
        sim.ignore(Invariant.NO_ESCAPED_EXCEPTIONS);
        sim.link(cluster.gateway(1).host(), alice.host()).hold();
        call(alice, it -> it.fumble.call());
        call(cluster.worker(1), it -> it.fumble.call());
        call(cluster.worker(2), it -> it.catalogue.call(70_000));

        loseTheAnswersAndHandOver(sim);

        assertThat(shop.latest().stock.get()).isEqualTo(998);
        assertThat(calls).hasSize(3).allSatisfy(call -> {
            assertThat(call.outcome()).contains(RpcOutcome.UNKNOWN);
            assertThat(call.reason()).contains(RpcReasons.HANDLER_FAILED);
        });
    }

    @Tag("R8")
    @Tag("sockets")
    @SimTest(seeds = 1)
    void aCapHoldsForEachPlayerThroughAHandoverAndAReconnect(Simulation sim) {
        List.of(alice, alice, alice, cluster.client("bob")).forEach(this::takeSample);
        cluster.settle();
        cluster.handOver(shop, cluster.worker(2));
        alice.reconnect();
        takeSample(alice);
        cluster.settle();
        assertThat(heard).containsExactlyInAnyOrder(999, 998, 997, RpcReasons.TOO_OFTEN, RpcReasons.TOO_OFTEN);

        sim.runFor(ofSeconds(2));
        takeSample(alice);
        cluster.settle();

        assertThat(heard).endsWith(996);
    }

    @Tag("R8")
    @SimTest(seeds = 1)
    void theTimeOfAHandoverDoesNotCountTowardsACapsPeriod(Simulation sim) {
        List.of(alice, alice).forEach(this::takeSample);
        cluster.settle();
        cluster.coordinator().pause();
        cluster.handOver(shop, cluster.worker(2));
        sim.runFor(ofSeconds(8));

        takeSample(alice);
        cluster.coordinator().resume();
        cluster.settle();

        assertThat(heard).containsExactly(999, 998, RpcReasons.TOO_OFTEN);
    }

    private void buy(GameNode caller, int count) {
        call(caller, it -> it.buy.call(count).onAnswer(heard::add).onRefusal(heard::add));
    }

    private void takeSample(Client caller) {
        call(caller, it -> it.takeSample.call().onAnswer(heard::add).onRefusal(heard::add));
    }

    private void call(GameNode caller, Function<Shop, RpcCall> call) {
        shop.runOn(caller, it -> calls.add(call.apply(it)));
    }

    private void loseTheAnswersAndHandOver(Simulation sim) {
        sim.runFor(ofMillis(100));
        cluster.handOver(shop, cluster.worker(2));
        sim.runFor(ofMillis(100));
        sim.reset(alice.host(), cluster.gateway(1).host());
        sim.heal();
        cluster.settle();
    }
}
