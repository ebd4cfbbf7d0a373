package dev.replicheck.specs.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Wiretap;
import java.util.List;
import org.junit.jupiter.api.Tag;

/** A write and an RPC in the very tick in which an entity crosses the border of a view. Alice is at 0, and bob at 100. */
@Tag("V10")
@Tag("V3")
@Tag("R4")
class CrossingTest {
    private Cluster cluster;
    private Client alice;
    private Client bob;
    private Replicas<Herald> alicesEyes;

    @SimTest(seeds = 2)
    @Tag("sockets")
    void anEntityThatLeapsFromOneViewToAnotherIsHeardInBoth(Simulation sim) {
        Replicas<Herald> herald =
                start(sim, Herald.RANGED, Herald.named("herald").at(Vec3.ZERO));

        herald.onAuthority(it -> {
            it.moveTo(100);
            it.announce("off");
        });
        cluster.settle();

        assertThat(Herald.diaryOf(alice)).containsExactly("herald cries off", "herald goes");
        assertThat(Herald.diaryOf(bob)).containsExactly("herald comes", "herald cries off");
    }

    @SimTest(seeds = 4)
    void soIsOneThatAPlayerLeapsToOrFromWhicheverIsWrittenFirst(Simulation sim) {
        Game game = Herald.RANGED.toBuilder()
                .sendRate(sim.random("rate").nextBoolean() ? 15 : 60)
                .build();
        Replicas<Herald> herald = start(sim, game, Herald.named("herald").at(new Vec3(-50, 0, 0)));

        herald.onAuthority(it -> it.announce("too early"));
        cluster.settle();
        herald.onAuthority(it -> it.announce("welcome"));
        alicesEyes.onAuthority(it -> it.moveTo(-50));
        cluster.settle();
        alicesEyes.onAuthority(it -> it.moveTo(0));
        herald.onAuthority(it -> it.announce("farewell"));
        cluster.settle();

        assertThat(Herald.diaryOf(alice))
                .containsExactly("herald comes", "herald cries welcome", "herald cries farewell", "herald goes");
    }

    @SimTest(seeds = 2)
    void eachOwnerGetsTheCallThatWasMadeToItWithTheWritesBeforeThat(Simulation sim) {
        Replicas<Herald> herald =
                start(sim, Herald.RANGED, Herald.named("herald").owner("alice").at(new Vec3(50, 0, 0)));

        herald.onAuthority(it -> {
            it.letter.set("goodbye");
            it.deliver.call();
            it.binding().setOwner("bob");
            it.letter.set("hello");
            it.deliver.call();
        });
        cluster.settle();

        assertThat(Herald.diaryOf(alice)).containsExactly("herald delivers goodbye", "herald goes");
        assertThat(Herald.diaryOf(bob)).containsExactly("herald comes", "herald delivers hello");
    }

    @SimTest(seeds = 2)
    void aPlayerWhoIsShutOutGetsWhatCameBeforeAndNothingAfter(Simulation sim) {
        Replicas<Herald> herald =
                start(sim, Herald.GAME.toBuilder().sendRate(15).build(), Herald.shownTo("herald", "alice"));
        Wiretap toAlice = cluster.tap().to(alice);

        herald.onAuthority(it -> {
            it.announce("you are out");
            it.audience().showTo(List.of("bob"));
            it.announce("she is gone");
        });
        cluster.settle();

        assertThat(Herald.diaryOf(alice)).containsExactly("herald cries you are out", "herald goes");
        assertThat(Herald.diaryOf(bob)).containsExactly("herald comes", "herald cries she is gone");
        assertThat(toAlice).neverSawText("she is gone");
    }

    private Replicas<Herald> start(Simulation sim, Game game, Spawn<Herald> spawn) {
        cluster = Cluster.of(game).players("alice", "bob").start(sim);
        alice = cluster.client("alice");
        bob = cluster.client("bob");
        alicesEyes = cluster.spawn(Herald.named("alice's eyes").owner("alice").at(Vec3.ZERO));
        cluster.spawn(Herald.named("bob's eyes").owner("bob").at(new Vec3(100, 0, 0)));
        Replicas<Herald> herald = cluster.spawn(spawn);
        cluster.settle();
        cluster.clients().forEach(client -> Herald.diaryOf(client).clear());
        return herald;
    }
}
