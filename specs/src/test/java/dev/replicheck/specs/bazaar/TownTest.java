package dev.replicheck.specs.bazaar;

import static dev.replicheck.specs.bazaar.Item.GOLD;
import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.rpc.RpcOutcome;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Player;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Worker;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** The rules of the whole game. Ann, Bob and Cy are online, and each has 50 gold. These specs also run on real sockets. */
@Tag("sockets")
class TownTest extends Town {
    private final List<Object> told = new ArrayList<>();
    private Client ann;
    private Client bob;
    private Client cy;

    @BeforeEach
    void openTheTown(Simulation sim) {
        cluster = Cluster.of(firstBuild).workers(2).start(sim);
        ann = logIn("ann");
        bob = logIn("bob");
        cy = logIn("cy");
        cluster.settle();
        List.of("ann", "bob", "cy").forEach(player -> as(player, DailyReward.class, it -> it.claim.call()));
        cluster.settle();
    }

    @SimTest(seeds = 1)
    void aWrongTicketAndABanKeepAPlayerOut() {
        Client dee = cluster.join(Player.named("dee").credentials("ann's ticket"));
        Worker worker = cluster.worker(1);
        worker.run(() -> accounts.ban(worker.node(), "bob", "Cheating"));
        cluster.settle();
        bob.restart();
        cluster.settle();

        assertThat(dee.refusal()).contains("Please sign in");
        assertThat(bob.refusal()).contains("Cheating");
        assertThat(hero("bob")).isUnloaded();
    }

    @SimTest(seeds = 1)
    void theRewardIsPaidOnceADay(Simulation sim) {
        Consumer<DailyReward> claim = it -> it.claim.call().onAnswer(told::add).onRefusal(told::add);

        as("ann", DailyReward.class, claim);
        cluster.settle();
        sim.setCalendar(ann.node().calendar().plus(ofDays(1)));
        as("ann", DailyReward.class, claim);
        cluster.settle();

        assertThat(told).containsExactly("Come back tomorrow", 100);
    }

    @SimTest(seeds = 1)
    void aLetterWaitsForAPlayerWhoIsOfflineAndNobodyElseSeesIt() {
        cy.leave();
        cluster.settle();
        assertThat(hero("cy")).isUnloaded();

        as("ann", Mailbox.class, it -> it.send.call("cy", 7));
        cluster.settle();
        logIn("cy");
        cluster.settle();

        Replicas<Mailbox> mailbox = hero("cy").as(Mailbox.class);
        assertThat(mailbox.on(cy).letters.values()).containsExactly(new Mailbox.Letter("ann", 7));
        assertThat(mailbox.on(ann).letters).isEmpty();
    }

    @SimTest(seeds = 1)
    void aLetterToNobodyComesBack() {
        as("ann", Mailbox.class, it -> it.send.call("nobody", 7).onOutcome(told::add));
        cluster.settle();

        assertThat(told).containsExactly(RpcOutcome.RAN);
        assertThat(goldOf(hero("ann"))).isEqualTo(50);
    }

    @SimTest(seeds = 1)
    void aWhisperReachesOnePlayerAndAPartysChatItsMembers() {
        formTheRedParty();
        Replicas<Chat> partyChat = redParty().as(Chat.class);

        square().runOn(ann, it -> {
            it.say.call("hello");
            it.whisper.call("cy", "psst");
        });
        partyChat.runOn(ann, it -> it.say.call("dice?"));
        cluster.settle();

        assertThat(square().on(bob).heard).containsExactly("ann: hello");
        assertThat(square().on(cy).heard).containsExactly("ann: hello", "ann whispers: psst");
        assertThat(partyChat.on(bob).heard).containsExactly("ann: dice?");
        assertThat(partyChat).isNotOn(cy);
    }

    @SimTest(seeds = 1)
    void onlyItsPartySeesAMatchWhosePotGoesToOnePlayer(Simulation sim) {
        formTheRedParty();
        roll("ann");
        roll("bob");
        sim.runUntil("bob sees both dice", () -> bob.node().all(Die.class).size() == 2);
        assertThat(cy.node().all(Die.class)).isEmpty();
        assertThat(cy.node().all(Match.class)).isEmpty();

        Replicas<Match> match = cluster.keyed("party/red/match", Match.class);
        cluster.handOver(match, cluster.worker(match.authority() == cluster.worker(1) ? 2 : 1));
        sim.runUntil("the match is over", () -> !match.exists());

        assertThat(List.of(goldOf(hero("ann")), goldOf(hero("bob")))).containsExactlyInAnyOrder(48, 52);
    }

    @SimTest(seeds = 1)
    void aPartyEndsWithItsLastMember() {
        formTheRedParty();
        redParty().runOn(ann, it -> it.leave.call());
        cluster.settle();
        assertThat(redParty()).isNotOn(ann).isOn(bob);

        bob.leave();
        cluster.settle();

        assertThat(redParty()).isGone();
    }

    @SimTest(seeds = 1)
    void theNextBuildRollsOutAndBackUnderPlayersOfTheFirst() {
        cluster.rollOut(NextBuild.online(accounts));
        cluster.settle();
        as("ann", Mailbox.class, it -> it.send.call("bob", 7));
        hero("bob").as(NextBuild.Title.class).onAuthority(it -> it.choose.call("the Bold"));
        cluster.settle();

        cluster.rollBack();
        cluster.settle();
        as("bob", Mailbox.class, it -> it.collect.call());
        cluster.rollOut(NextBuild.online(accounts));
        cluster.settle();

        assertThat(hero("bob").as(Bag.class).on(bob).count(GOLD)).isEqualTo(57);
        assertThat(hero("bob").as(NextBuild.Wages.class).latest().daysPaid.get())
                .isEqualTo(1);
        assertThat(hero("bob").as(NextBuild.Title.class).latest().text.get()).isEqualTo("the Bold");
    }

    private void formTheRedParty() {
        as("ann", Hero.class, it -> it.join.call("red"));
        as("bob", Hero.class, it -> it.join.call("red"));
        cluster.settle();
    }
}
