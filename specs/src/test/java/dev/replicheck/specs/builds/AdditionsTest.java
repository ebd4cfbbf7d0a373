package dev.replicheck.specs.builds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.replicheck.runtime.Spawn;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.GameNode;
import dev.replicheck.testkit.cluster.Player;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Wiretap;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Tag;

/** A build that only adds runs beside the one before. */
@Tag("D3")
@Tag("B8")
class AdditionsTest extends SideBySide {
    @SimTest(seeds = 2)
    @Tag("D1")
    @Tag("sockets")
    void eachBuildReadsWhatItDeclaresByName() {
        hero.onAuthority(it -> it.bag.put(1, new New.Stack(2, New.Kind.SHIELD, 9)));
        cluster.settle();

        for (GameNode old : List.of(oldWorker, oldClient)) {
            assertThat(oldHero.on(old).gold.get()).isEqualTo(100);
            assertThat(oldHero.on(old).bag)
                    .containsOnly(
                            entry(0, new Old.Stack(Old.Kind.SWORD, 7)), entry(1, new Old.Stack(Old.Kind.SHIELD, 2)));
        }
    }

    @SimTest(seeds = 1)
    void whatAnOlderAuthorityLacksHasItsDefaultOrIsZero() {
        oldWorker
                .node()
                .spawn(Spawn.of("elder", Old.Hero.class)
                        .persistent()
                        .init(it -> it.bag.put(0, new Old.Stack(Old.Kind.SHIELD, 4))));
        cluster.settle();

        New.Hero elder = cluster.find("elder", New.Hero.class).on(newClient);

        assertThat(elder.bag).containsOnly(entry(0, new New.Stack(4, New.Kind.SHIELD, 0)));
        assertThat(elder.diary.get()).isEmpty();
    }

    @SimTest(seeds = 2)
    @Tag("A2")
    void aHandoverBetweenBuildsKeepsEveryNodesObjects() {
        Old.Hero onOldClient = oldHero.on(oldClient);
        New.Hero onNewClient = hero.on(newClient);

        moveTo(oldWorker);
        oldHero.onAuthority(it -> it.pulse.set(60));
        moveTo(newWorker);

        assertThat(oldHero.on(oldClient)).isSameAs(onOldClient);
        assertThat(hero.on(newClient)).isSameAs(onNewClient);
        assertThat(onNewClient.pulse.get()).isEqualTo(60);
        assertThat(onNewClient.breath.get()).isZero();
    }

    @SimTest(seeds = 1)
    void anOlderClientPlaysOnBesideAnEntityOfANewType() {
        newWorker.node().spawn(Spawn.of("cat", New.Pet.class).persistent());
        hero.onAuthority(it -> it.gold.set(5));
        cluster.settle();

        assertThat(newClient.node().all(New.Pet.class)).hasSize(1);
        assertThat(oldHero.on(oldClient).gold.get()).isEqualTo(5);
    }

    @SimTest(seeds = 1)
    @Tag("V4")
    void aClientIsNotEvenToldTheNameOfAFieldForWorkers() {
        Wiretap tap = cluster.tap();

        Client late = cluster.join(Player.named("late").game(Old.GAME));
        cluster.settle();

        assertThat(tap.to(late).carried("diary".getBytes(StandardCharsets.UTF_8)))
                .isTrue();
        assertThat(tap.to(late).carried("cheatScore".getBytes(StandardCharsets.UTF_8)))
                .isFalse();
    }

    @SimTest(seeds = 1)
    @Tag("D8")
    void anOlderBuildsEntityGainsAComponentAndKeepsIt() {
        oldWorker.node().spawn(Spawn.of("elder", Old.Hero.class).persistent());
        cluster.settle();
        Replicas<New.Quests> quests = cluster.find("elder", New.Quests.class);
        assertThat(quests.on(newClient).progress).isEmpty();

        cluster.handOver(quests, newWorker);
        cluster.settle();
        quests.onAuthority(it -> it.progress.put("dragon", 1));
        cluster.settle();

        assertThat(quests.on(newClient).progress).containsOnly(entry("dragon", 1));
    }
}
