package dev.replicheck.specs.bazaar;

import static dev.replicheck.specs.bazaar.Item.GOLD;
import static dev.replicheck.specs.bazaar.Item.ORE;
import static dev.replicheck.testkit.Faults.crashes;
import static dev.replicheck.testkit.Faults.partitions;
import static dev.replicheck.testkit.Faults.resets;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.entity.EntityRef;
import dev.replicheck.simnet.Links;
import dev.replicheck.testkit.Explorer;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.Step;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** Whatever the players do and whatever fails, no item is made or lost. */
@Tag("R9")
@Tag("slow-on-sockets")
class ConservationTest {
    private static final List<Offer> DEALS =
            List.of(new Offer(ORE.times(3), GOLD.times(1)), new Offer(GOLD.times(2), ORE.times(5)));

    private Cluster cluster;
    private List<Replicas<Stash>> world;
    private Replicas<Chest> chest;

    @BeforeEach
    void openTheBazaar(Simulation sim) {
        cluster = Cluster.of(Bazaar.GAME)
                .workers(2, 3)
                .gateways(1, 2)
                .players("alice", "bob")
                .links(Links.mobile())
                .start(sim);
        cluster.spawn(Bazaar.bag("alice", ORE.times(30), GOLD.times(10)));
        cluster.spawn(Bazaar.bag("bob", GOLD.times(20)).on("worker-2"));
        chest = cluster.spawn(Bazaar.chest("chest", ORE.times(70)));
        cluster.settle();
        world = cluster.all(Stash.class);

        // docs:begin trade-checks
        sim.always("no ore is made", () -> assertThat(total(ORE)).isLessThanOrEqualTo(100));
        sim.always("no gold is made", () -> assertThat(total(GOLD)).isLessThanOrEqualTo(30));
        sim.eventually("no ore is lost", () -> assertThat(total(ORE)).isEqualTo(100));
        sim.eventually("no gold is lost", () -> assertThat(total(GOLD)).isEqualTo(30));
        // docs:end trade-checks
    }

    @SimTest(seeds = 10)
    void itemsAreConservedAcrossHandoversAndReconnects(Simulation sim) {
        sim.sometimes("ore travels in a handover", this::oreTravelsInAHandover);
        play(sim)
                .faults(cluster.handovers(), cluster.reconnects(), partitions(), resets())
                .runFor(ofSeconds(5));
    }

    @SimTest(seeds = 5)
    void itemsAreConservedAcrossCrashes(Simulation sim) {
        // docs:begin trade-crashes
        play(sim)
                .faults(
                        crashes().on("worker-*").aimedAt("rpc.run", "rpc.outcome", "save", "saved"),
                        cluster.storeFaults())
                .runFor(ofSeconds(10));
        // docs:end trade-crashes
    }

    @SimTest(seeds = 1)
    void aGiftIsDeliveredAgainIfItsReceiverCrashesBeforeSavingIt(Simulation sim) {
        Client alice = cluster.client("alice");
        Replicas<Bag> bobsBag = bagOf(cluster.client("bob"));
        cluster.store().hold(cluster.worker(2));
        bagOf(alice).runOn(alice, bag -> bag.give.call(bobsBag.as(Stash.class).ref(), ORE.times(4)));
        sim.runUntil("the gift arrives", () -> bobsBag.latest().count(ORE) == 4);
        sim.runFor(ofSeconds(1));

        cluster.worker(2).crash();
        cluster.settle();

        assertThat(bobsBag.latest().count(ORE)).isEqualTo(4);
    }

    @SimTest(seeds = 1)
    void aGiftIsNotCountedTwiceWhileOnlyALaggingGhostOfItsSenderIsLeft(Simulation sim) {
        Client alice = cluster.client("alice");
        Replicas<Bag> bag = bagOf(alice);
        cluster.workers().stream()
                .skip(1)
                .forEach(ghost ->
                        sim.link(cluster.worker(1).host(), ghost.host()).hold());
        cluster.workers().stream().skip(1).forEach(ghost -> cluster.store().hold(ghost));
        bag.onAuthority(it -> it.give.call(chest.as(Stash.class).ref(), GOLD.times(1)));
        sim.runUntil("the gift arrives", () -> chest.latest().count(GOLD) == 1);

        cluster.worker(1).stop();
        sim.runFor(ofSeconds(2));

        assertThat(bag.latest().count(GOLD)).isEqualTo(9);
    }

    @SimTest(seeds = 5)
    void itemsAreConservedUnderEveryFault(Simulation sim) {
        play(sim).faults(cluster.everyFault(), cluster.deploys()).runFor(ofSeconds(20));
    }

    private Explorer play(Simulation sim) {
        return sim.explore()
                .pace(ofMillis(200))
                .action("loot", step -> {
                    Client player = anyPlayer(step);
                    ItemStack wanted = anyStack(step);
                    chest.runOn(
                            player,
                            it -> it.loot.call(bagOf(player).as(Stash.class).ref(), wanted));
                })
                .action("give", step -> {
                    EntityRef<Stash> receiver = step.pick(world).ref();
                    ItemStack gift = anyStack(step);
                    withAnyBag(step, bag -> bag.give.call(receiver, gift));
                })
                .action("offer", step -> {
                    Offer deal = step.pick(DEALS);
                    withAnyBag(step, bag -> bag.offer.call(deal));
                })
                .action("withdraw", step -> {
                    Offer deal = step.pick(DEALS);
                    withAnyBag(step, bag -> bag.withdraw.call(deal.goods()));
                })
                .action("buy", step -> {
                    // It may be the chest, which sells nothing.
                    EntityRef<Bag> seller =
                            new EntityRef<>(step.pick(world).ref().id());
                    Offer deal = step.pick(DEALS);
                    withAnyBag(step, bag -> bag.buy.call(seller, deal));
                });
    }

    private void withAnyBag(Step step, Consumer<Bag> code) {
        Client player = anyPlayer(step);
        bagOf(player).runOn(player, code);
    }

    private Client anyPlayer(Step step) {
        return step.pick(List.of(cluster.client("alice"), cluster.client("bob")));
    }

    private static ItemStack anyStack(Step step) {
        return step.pick(List.of(ORE, GOLD)).times(step.between(1, 9));
    }

    private Replicas<Bag> bagOf(Client player) {
        return world.stream()
                .filter(stash -> stash.name().equals(player.name() + "'s bag"))
                .findFirst()
                .orElseThrow()
                .as(Bag.class);
    }

    private int total(Item item) {
        return Bazaar.total(item, world.stream().map(Replicas::latest).toList());
    }

    private boolean oreTravelsInAHandover() {
        return total(ORE) < 100 && !world.stream().allMatch(Replicas::hasAuthority);
    }
}
