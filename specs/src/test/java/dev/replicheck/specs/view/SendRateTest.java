package dev.replicheck.specs.view;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.TransformComponent;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Recording;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Wiretap;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("C6")
class SendRateTest {
    private static final Game GAME = Walker.GAME.toBuilder().sendRate(15).build();

    @SimTest(seeds = 1)
    @Tag("V1")
    void fiftyMovingEntitiesCostAClientUnder25KilobytesASecondWhateverElseTheyHold(Simulation sim) {
        Cluster cluster = Cluster.of(GAME).workers(2).players("alice").start(sim);
        List<Replicas<Walker>> walkers = IntStream.range(0, 50)
                .mapToObj(i ->
                        cluster.spawn(Walker.carrying(0).at(Vec3.ZERO).init(it -> it.story.set("tale".repeat(125)))))
                .toList();
        cluster.settle();
        Wiretap wire = cluster.tap();

        walkers.forEach(walker -> walker.onAuthority(it -> it.walk = SendRateTest::move));
        sim.runFor(ofSeconds(1));

        assertThat(wire.to(cluster.client("alice"))).sawAtLeast(14 * 50 * 12).sawAtMost(25_000);
        assertThat(wire).neverSawText("tale");
        walkers.forEach(walker -> walker.onAuthority(it -> it.walk = null));
    }

    @SimTest(seeds = 2)
    @Tag("sockets")
    void clientsGetTheLastValueOfEachSendAndEveryCallWhileGhostsGetEveryTick(Simulation sim) {
        Cluster cluster = Cluster.of(GAME).workers(2).players("alice").start(sim);
        Client alice = cluster.client("alice");
        Replicas<Walker> walker = cluster.spawn(Walker.carrying(0));
        cluster.settle();
        Recording<Integer> steps = walker.valuesOf(it -> it.steps);

        walker.onAuthority(it -> it.walk = self -> {
            self.step();
            self.count.call(self.steps.get());
            self.walk = self.steps.get() < 60 ? self.walk : null;
        });
        sim.runUntil("the walk ends", () -> walker.on(alice).steps.get() == 60);

        assertThat(steps.on(cluster.worker(2))).hasSize(60);
        assertThat(steps.on(alice)).hasSizeBetween(12, 20).isSorted();
        assertThat(walker.on(alice).heard).isEqualTo(steps.on(cluster.worker(2)));
    }

    @Test
    void aRateOfNothingIsRefused() {
        assertThatThrownBy(() -> Game.builder().sendRate(0)).hasMessageContaining("from 1 to 1000");
    }

    private static void move(Walker walker) {
        TransformComponent transform = walker.entity().get(TransformComponent.class);
        transform.setPosition(transform.position().plus(new Vec3(0.1f, 0, 0.1f)));
    }
}
