package dev.replicheck.specs.client;

import static dev.replicheck.testkit.Faults.partitions;
import static dev.replicheck.testkit.Faults.resets;
import static java.time.Duration.ofSeconds;
import static net.jqwik.api.Arbitraries.integers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.TransformComponent;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Wiretap;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** Alice's avatar stands at the origin. She gains entities within 20 of it, and loses them beyond 30. */
@Tag("C1")
class InterestTest {
    private static final Game GAME = Sign.GAME.toBuilder().interest(20, 30).build();

    private Cluster cluster;
    private Client alice;
    private Replicas<Sign> avatar;
    private Replicas<Sign> sign;

    @BeforeEach
    void spawnASignOutOfSight(Simulation sim) {
        cluster = Cluster.of(GAME).workers(2).players("alice").start(sim);
        alice = cluster.client("alice");
        avatar = cluster.spawn(Sign.named("avatar").owner("alice").at(Vec3.ZERO));
        sign = cluster.spawn(Sign.named("sign").at(new Vec3(100, 0, 0)));
        cluster.settle();
    }

    @SimTest(seeds = 2)
    void anEntityIsGainedWithinOneDistanceAndLostBeyondAGreaterOne() {
        move(sign, 21);
        assertThat(sign).isNotOn(alice);
        move(sign, 19);
        assertThat(sign).isOn(alice);
        move(sign, 29);
        assertThat(sign).isOn(alice);
        move(sign, 31);
        assertThat(sign).isNotOn(alice);

        assertThat(Sign.diaryOf(alice)).containsExactly("spawn avatar", "spawn sign", "despawn sign");
    }

    @SimTest(seeds = 2)
    void interestFollowsThePlayer() {
        move(avatar, 90);
        assertThat(sign).isOn(alice);

        move(avatar, 200);
        assertThat(sign).isNotOn(alice);
        assertThat(avatar).isOn(alice);
    }

    @SimTest(seeds = 2)
    void aPlayerWhoOwnsNothingHoldsOnlyEntitiesWithoutAPosition() {
        Replicas<Sign> weather = cluster.spawn(Sign.named("weather"));
        Client bob = cluster.join("bob");
        cluster.settle();

        assertThat(weather).isOn(alice, bob);
        assertThat(Sign.diaryOf(bob)).containsExactly("spawn weather");
    }

    @SimTest(seeds = 2)
    void nothingIsSentAboutAnEntityThatIsNotHeld() {
        Wiretap toAlice = cluster.tap().to(alice);

        sign.onAuthority(it -> {
            it.lines.put(1, "keep out");
            it.flash.call();
        });
        cluster.handOver(sign, cluster.worker(2));
        move(sign, 50);

        assertThat(toAlice).sawNothing();
    }

    @SimTest(seeds = 10)
    void spawnAndDespawnAlternateWhateverMovesOrFails(Simulation sim) {
        sim.sometimes(
                "the sign comes into view twice", () -> Collections.frequency(Sign.diaryOf(alice), "spawn sign") > 1);

        sim.explore()
                .action("move the sign", integers().between(-50, 50), x -> place(sign, x))
                .action("move the avatar", integers().between(-50, 50), x -> place(avatar, x))
                .faults(cluster.handovers(), cluster.reconnects(), partitions(), resets())
                .runFor(ofSeconds(5));

        List<String> diary = Sign.diaryOf(alice);
        assertThat(diary.get(0)).isEqualTo("spawn avatar");
        for (int i = 1; i < diary.size(); i++) {
            assertThat(diary.get(i)).isEqualTo(i % 2 == 1 ? "spawn sign" : "despawn sign");
        }
    }

    private void move(Replicas<Sign> entity, float x) {
        place(entity, x);
        cluster.settle();
    }

    private static void place(Replicas<Sign> entity, float x) {
        entity.as(TransformComponent.class).onAuthority(it -> it.setPosition(new Vec3(x, 0, 0)));
    }
}
