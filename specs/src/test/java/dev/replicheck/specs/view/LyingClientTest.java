package dev.replicheck.specs.view;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.simnet.Links;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Player;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Wiretap;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** Mallory stands at the origin. She gains entities within 20 of it, and loses them beyond 30. */
@Tag("C5")
class LyingClientTest {
    private Cluster cluster;
    private Client mallory;

    @BeforeEach
    void start(Simulation sim) {
        cluster = Cluster.of(Herald.RANGED).players("mallory").start(sim);
        mallory = cluster.client("mallory");
        cluster.spawn(Herald.named("avatar").owner("mallory").at(Vec3.ZERO));
    }

    @SimTest(seeds = 1)
    @Tag("sockets")
    void aLiarHoldsOnlyWhatIsInRange(Simulation sim) {
        cluster.spawn(Herald.named("far away").at(new Vec3(100, 0, 0)));
        cluster.settle();

        sim.inject(cluster.lyingClients());
        sim.runFor(ofMillis(2_100));
        cluster.settle();

        assertThat(Herald.diaryOf(mallory)).containsOnly("avatar comes");
    }

    @SimTest(seeds = 2)
    void claimingAndAskingForEveryEntityBringsNone(Simulation sim) {
        Replicas<Herald> match = cluster.spawn(Herald.shownTo("secret match", "alice"));
        cluster.spawn(Herald.named("secret flag").within(match.ref()));
        cluster.spawn(Herald.named("secret, far away").at(new Vec3(100, 0, 0)));
        cluster.spawn(Herald.named("secret, nearly in range").at(new Vec3(25, 0, 0)));
        cluster.settle();
        Wiretap toMallory = cluster.tap().to(mallory);

        sim.inject(cluster.lyingClients());
        sim.runFor(ofMillis(2_100));
        cluster.settle();

        assertThat(toMallory.messages()).contains("Despawn");
        assertThat(toMallory).sawText("avatar").neverSawText("secret");
    }

    @SimTest(seeds = 2)
    void norOneThatOnlyWaitedToBeSentAndHasMovedOff(Simulation sim) {
        mallory.leave();
        Client eve = cluster.join(Player.named("eve").links(Links.lan().withBandwidth(500_000)));
        cluster.spawn(Herald.named("eve's avatar").owner("eve").at(Vec3.ZERO));
        Replicas<Herald> passer = cluster.spawn(Herald.named("passer").at(new Vec3(100, 0, 0)));
        cluster.settle();
        List<Replicas<Herald>> bulk = IntStream.range(0, 16)
                .mapToObj(i -> cluster.spawn(Herald.named("bulk " + i).init(it -> it.news.set(".".repeat(30_000)))))
                .toList();
        sim.runFor(ofMillis(100));
        passer.onAuthority(it -> it.moveTo(10));
        sim.runFor(ofMillis(30));
        passer.onAuthority(it -> it.moveTo(25));
        bulk.forEach(Replicas::despawn);
        sim.runFor(ofMillis(30));

        sim.inject(cluster.lyingClients());
        sim.runFor(ofMillis(2_100));

        assertThat(Herald.diaryOf(eve)).contains("eve's avatar comes").doesNotContain("passer comes");
    }

    @SimTest(seeds = 1)
    void anHonestClientKeepsWhatItHeldBetweenTheTwoDistances() {
        Replicas<Herald> herald = cluster.spawn(Herald.named("herald").at(new Vec3(10, 0, 0)));
        cluster.settle();
        herald.onAuthority(it -> it.moveTo(25));
        cluster.settle();

        mallory.reconnect();
        cluster.settle();

        assertThat(Herald.diaryOf(mallory)).containsExactly("avatar comes", "herald comes");
    }
}
