package dev.replicheck.specs.view;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.runtime.slice.Slice;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Wiretap;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** Which clients hold an entity at all. */
@Tag("V8")
class EntityAudienceTest {
    private Cluster cluster;
    private Client alice;
    private Client bob;
    private Wiretap wire;

    @BeforeEach
    void start(Simulation sim) {
        cluster = Cluster.of(Herald.RANGED).workers(2).players("alice", "bob").start(sim);
        alice = cluster.client("alice");
        bob = cluster.client("bob");
        wire = cluster.tap();
    }

    @SimTest(seeds = 1)
    void aMailboxGoesToItsOwnerAloneAndFollowsAChangeOfOwner() {
        Replicas<Herald> mailbox =
                cluster.spawn(Herald.named("mailbox").owner("alice").visibleTo(Audience.OWNER));
        cluster.settle();
        assertThat(mailbox).isOn(alice);
        assertThat(wire.to(bob)).sawNothing();

        mailbox.onAuthority(it -> {
            it.news.set("for the heir");
            it.binding().setOwner("bob");
        });
        cluster.settle();

        assertThat(mailbox).isOn(bob).isNotOn(alice);
        assertThat(wire.to(alice)).neverSawText("for the heir").neverSawText("bob");
    }

    @SimTest(seeds = 1)
    void anEntityForWorkersGoesToNoClientNotEvenItsOwner() {
        Replicas<Herald> spawner =
                cluster.spawn(Herald.named("spawner").owner("alice").visibleTo(Audience.WORKERS));
        cluster.settle();

        assertThat(spawner).isOn(cluster.worker(2)).isNotOn(alice, bob);
    }

    @SimTest(seeds = 1)
    void aLighthouseIsSeenFromAnywhereButOnlyByItsAudience() {
        Vec3 farAway = new Vec3(9_000, 0, 0);
        Replicas<Herald> lighthouse =
                cluster.spawn(Herald.named("lighthouse").at(farAway).atAnyDistance());
        Replicas<Herald> marker =
                cluster.spawn(Herald.shownTo("marker", "bob").at(farAway).atAnyDistance());
        cluster.settle();
        assertThat(lighthouse).isOn(alice, bob);
        assertThat(marker).isOn(bob).isNotOn(alice);

        lighthouse.onAuthority(it -> it.audience().setAtAnyDistance(false));
        cluster.settle();

        assertThat(lighthouse).isNotOn(alice, bob);
    }

    @SimTest(seeds = 1)
    void aClientIsNotToldWhoElseIsChosen() {
        Replicas<Herald> plot = cluster.spawn(Herald.shownTo("plot", "alice", "mallory"));
        cluster.settle();
        plot.onAuthority(it -> it.audience().add("trudy"));
        cluster.settle();

        assertThat(plot.latest().audience().players()).containsExactly("alice", "mallory", "trudy");
        assertThat(wire.to(alice)).sawText("plot").neverSawText("mallory").neverSawText("trudy");
    }

    @SimTest(seeds = 1)
    void thePartsOfASliceAreHiddenWithIt() {
        Slice convoy = Slice.of(
                Herald.GAME.componentTypes(),
                "convoy",
                List.of(
                        new Entity(new EntityId(1), "lead").add(new Herald()),
                        new Entity(new EntityId(2), "rear").add(new Herald())));

        cluster.spawn(
                Spawn.of("convoy", convoy, "lead", Herald.class).owner("alice").visibleTo(Audience.OWNER));
        cluster.settle();

        assertThat(Herald.diaryOf(alice)).hasSize(2);
        assertThat(Herald.diaryOf(bob)).isEmpty();
    }

    @SimTest(seeds = 1)
    void tooManyPlayersAreRefusedAndNothingChanges() {
        Replicas<Herald> plot = cluster.spawn(Herald.shownTo("plot", "alice"));
        List<String> crowd = IntStream.range(0, 1_025).mapToObj(i -> "p" + i).toList();

        plot.onAuthority(
                it -> assertThatThrownBy(() -> it.audience().showTo(crowd)).hasMessageContaining("1024"));
        cluster.settle();

        assertThat(plot).isOn(alice);
    }
}
