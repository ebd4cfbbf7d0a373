package dev.replicheck.specs.bazaar;

import static dev.replicheck.specs.bazaar.Item.GOLD;
import static dev.replicheck.specs.bazaar.Item.ORE;
import static dev.replicheck.testkit.Faults.thinLinks;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.entity.EntityRef;
import dev.replicheck.simnet.Links;
import dev.replicheck.testkit.Explorer;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;

/**
 * The whole game under every fault, while its second build rolls out and back. All gold comes from daily rewards, and in
 * the end all of it is in some hero's bag or mailbox. For a long run, see {@code docs/maintaining.md}.
 */
@Tag("R9")
@Tag("K2")
@Tag("D10")
@Tag("slow-on-sockets")
class EconomyTest extends Town {
    private static final List<String> PLAYERS = List.of("ann", "bob");

    /** Cy logs out at the start. A guest has a hero only if the seed has let one join. */
    private static final List<String> ADDRESSES = List.of("ann", "bob", "cy", "guest-1");

    private static final Offer DEAL = new Offer(ORE.times(2), GOLD.times(3));
    private static final Instant MIDNIGHT = Instant.parse("2030-06-02T00:00:00Z");

    private final Game next = NextBuild.online(accounts);
    private boolean diceWereSeen;

    @SimTest(seeds = 3)
    void goldIsConservedInAShortRun(Simulation sim) {
        openTheTown(sim);
        playAndCount(sim, ofSeconds(4));
    }

    @Tag("slow")
    @SimTest(seeds = 50)
    void goldIsConservedUnderEveryFaultAndRollingDeploys(Simulation sim) {
        openTheTown(sim);
        sim.sometimes("workers run both builds", () -> workersOn(next) > 0 && workersOn(firstBuild) > 0);

        // Only a long run can see a lease revoked and play go on. It costs as much as five short ones.
        playAndCount(sim, ofSeconds(sim.choose("length", 1, 8) == 8 ? 20 : 4));

        Replicas<Hero> cy = hero("cy");
        reached(sim, "ore is sold", heroes().anyMatch(hero -> oreOf(hero) != Bazaar.FIRST_ORE));
        reached(sim, "a hero is unloaded with mail", cy.isUnloaded() && goldOf(cy) > DailyReward.GOLD_A_DAY);
        reached(sim, "a second day is paid", heroes().anyMatch(hero -> claimsOf(hero) == 2));
        reached(sim, "a match is played", diceWereSeen);
    }

    private void playAndCount(Simulation sim, Duration span) {
        play(sim)
                .faults(cluster.everyFault(), cluster.deploys(next), cluster.lyingClients(), thinLinks())
                .runFor(span);
        sim.await()
                .alias("every match has ended")
                .until(() -> cluster.all(Match.class).isEmpty());
        cluster.settle();

        assertThat(heroes().map(Replicas::name)).contains("hero/ann", "hero/bob", "hero/cy");
        assertThat(heroes().map(this::claimsOf)).allMatch(claims -> claims <= 2);
        assertThat(sum(this::goldOf)).as("gold").isEqualTo(sum(this::claimsOf) * DailyReward.GOLD_A_DAY);
        assertThat(sum(this::oreOf)).as("ore").isEqualTo(sum(hero -> Bazaar.FIRST_ORE));
    }

    private static void reached(Simulation sim, String what, boolean happened) {
        sim.sometimes(what, () -> happened);
    }

    /** Each player has the first day's reward, Ann and Bob are in a party, and the second day begins in 2 s. */
    private void openTheTown(Simulation sim) {
        sim.setCalendar(MIDNIGHT.minusSeconds(3600));
        cluster = Cluster.of(firstBuild)
                .workers(2, 3)
                .gateways(1, 2)
                .links(Links.mobile())
                .start(sim);
        List<String> founders = List.of("ann", "bob", "cy");
        founders.forEach(this::logIn);
        cluster.settle();
        founders.forEach(player -> as(player, DailyReward.class, it -> it.claim.call()));
        PLAYERS.forEach(player -> as(player, Hero.class, it -> it.join.call("red")));
        PLAYERS.forEach(player -> as(player, Bag.class, it -> it.offer.call(DEAL)));
        cluster.settle();
        cluster.client("cy").leave();
        sim.setCalendar(MIDNIGHT.minusSeconds(2));
    }

    private Explorer play(Simulation sim) {
        return sim.explore()
                .pace(ofMillis(150))
                .action("claim", () -> PLAYERS, player -> as(player, DailyReward.class, it -> it.claim.call()))
                .action("offer", () -> PLAYERS, player -> as(player, Bag.class, it -> it.offer.call(DEAL)))
                .action("buy", step -> {
                    EntityRef<Bag> seller = EntityRef.ofKey(Hero.keyOf(step.pick(ADDRESSES)));
                    as(step.pick(PLAYERS), Bag.class, it -> it.buy.call(seller, DEAL));
                })
                .weight(2)
                .action("mail", step -> {
                    String to = step.pick(ADDRESSES);
                    int gold = step.between(1, 5);
                    as(step.pick(PLAYERS), Mailbox.class, it -> it.send.call(to, gold));
                })
                .weight(2)
                .action("collect", () -> PLAYERS, player -> as(player, Mailbox.class, it -> it.collect.call()))
                .action("join", () -> PLAYERS, player -> as(player, Hero.class, it -> it.join.call("red")))
                .action("roll", () -> PLAYERS, player -> {
                    diceWereSeen |= !cluster.all(Die.class).isEmpty();
                    roll(player);
                })
                .weight(2)
                .action("whisper", step -> {
                    String to = step.pick(ADDRESSES);
                    Client from = cluster.client(step.pick(PLAYERS));
                    square().runOn(from, it -> it.whisper.call(to, "psst"));
                })
                .action(
                        "leave the party",
                        () -> PLAYERS,
                        player -> redParty().runOn(cluster.client(player), it -> it.leave.call()))
                .when(() -> diceWereSeen)
                .action(
                        "kick a guest",
                        () -> square().onAuthority(it -> it.worker().kick("guest-1", "Idle")))
                .action("log in or out", () -> PLAYERS, player -> {
                    Client client = cluster.client(player);
                    if (!cluster.clients().contains(client)) {
                        logIn(player);
                    } else if (client.isConnected() && !client.host().isPaused()) {
                        client.leave();
                    }
                });
    }

    private Stream<Replicas<Hero>> heroes() {
        return ADDRESSES.stream().map(this::hero).filter(it -> it.exists() || it.isUnloaded());
    }

    private int sum(ToIntFunction<Replicas<Hero>> count) {
        return heroes().mapToInt(count).sum();
    }

    private int oreOf(Replicas<Hero> hero) {
        return Bazaar.total(ORE, List.of(hero.as(Bag.class).latest()));
    }

    private int claimsOf(Replicas<Hero> hero) {
        return hero.as(DailyReward.class).latest().claims.get();
    }

    private long workersOn(Game build) {
        return cluster.workers().stream()
                .filter(worker -> worker.build() == build)
                .count();
    }
}
