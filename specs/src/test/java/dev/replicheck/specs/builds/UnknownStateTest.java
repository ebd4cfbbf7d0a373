package dev.replicheck.specs.builds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Player;
import dev.replicheck.testkit.cluster.Wiretap;
import dev.replicheck.testkit.cluster.Worker;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** What only the new build knows passes through the old one. */
@Tag("D5")
class UnknownStateTest extends SideBySide {
    private static final New.Stack WAND = new New.Stack(1, New.Kind.WAND, 5);

    @BeforeEach
    void writeWhatOnlyTheNewBuildKnows() {
        hero.onAuthority(it -> {
            it.diary.set("a secret");
            it.cheatScore.set(42);
            it.favourite.set(New.Kind.WAND);
            it.bag.put(1, WAND);
            it.belt.set(List.of(new New.Stack(1, New.Kind.SWORD, 11), WAND, new New.Stack(2, New.Kind.SHIELD, 12)));
            it.entity().get(New.Quests.class).progress.put("dragon", 2);
            it.entity().get(New.Quests.class).cursor = 9;
        });
        cluster.settle();
    }

    @SimTest(seeds = 1)
    void aValueWithAnUnknownConstantIsNotShown() {
        Old.Hero seen = oldHero.on(oldClient);

        assertThat(seen.favourite.get()).isEqualTo(Old.Kind.SHIELD);
        assertThat(seen.bag).containsOnlyKeys(0);
        assertThat(seen.belt.get())
                .containsExactly(new Old.Stack(Old.Kind.SWORD, 1), new Old.Stack(Old.Kind.SHIELD, 2));
    }

    @SimTest(seeds = 2)
    @Tag("sockets")
    void itSurvivesHandoversAndTheOldBuildsWrites() {
        Worker secondOld = cluster.addWorker(Old.GAME);
        moveTo(oldWorker);
        writeOnTheOldBuild();
        moveTo(secondOld);
        moveTo(newWorker);

        assertNothingIsLost(hero.on(newWorker));
        assertThat(hero.on(newWorker).cheatScore.get()).isEqualTo(42);
        assertThat(hero.on(newWorker).entity().get(New.Quests.class).cursor).isEqualTo(9);
    }

    @SimTest(seeds = 1)
    void itSurvivesTheOldBuildsSaves() {
        newWorker.upgrade(Old.GAME);
        cluster.settle();
        cluster.redeploy(Old.GAME);
        cluster.settle();
        writeOnTheOldBuild();
        cluster.redeploy(Old.GAME);
        cluster.settle();
        cluster.redeploy(New.GAME);
        cluster.settle();

        assertNothingIsLost(hero.latest());
    }

    @SimTest(seeds = 1)
    @Tag("V4")
    void itKeepsItsAudienceAfterTheOldBuildRestoresIt() {
        newWorker.upgrade(Old.GAME);
        cluster.settle();
        cluster.redeploy(Old.GAME);
        cluster.settle();
        Wiretap tap = cluster.tap();

        newClient.upgrade(New.GAME);
        Client stranger = cluster.join(Player.named("stranger").game(New.GAME));
        cluster.settle();

        assertThat(hero.on(newClient).diary.get()).isEqualTo("a secret");
        assertThat(hero.on(stranger).bag).containsEntry(1, WAND);
        assertThat(tap.to(stranger).carried("a secret".getBytes(StandardCharsets.UTF_8)))
                .isFalse();
    }

    @SimTest(seeds = 1)
    void theOldBuildCanStillOverwriteIt(Simulation sim) {
        moveTo(oldWorker);
        oldHero.onAuthority(it -> {
            it.favourite.set(Old.Kind.SWORD);
            it.bag.put(1, new Old.Stack(Old.Kind.SHIELD, 4));
        });
        cluster.settle();

        assertThat(hero.on(newClient).favourite.get()).isEqualTo(New.Kind.SWORD);
        assertThat(hero.on(newClient).bag.get(1)).isEqualTo(new New.Stack(4, New.Kind.SHIELD, 5));
        assertThat(sim.warnings())
                .anyMatch(it -> it.contains("Hero.bag of '") && it.contains("1 => [") && it.contains("WAND"));
    }

    @SimTest(seeds = 1)
    void itsSlotIsNotFreeThoughTheOldBuildSeesNothingThere() {
        moveTo(oldWorker);

        oldHero.onAuthority(it -> {
            assertThat(it.bag).doesNotContainKey(1);
            assertThat(it.bag.isFree(1)).isFalse();
            assertThat(it.bag.isFree(7)).isTrue();
            it.bag.put(7, new Old.Stack(Old.Kind.SHIELD, 4));
            assertThat(it.bag.isFree(7)).isFalse();
        });
    }

    @SimTest(seeds = 1)
    void itGoesAlongWithAValueThatTheOldBuildMovesToAnotherKey() {
        hero.onAuthority(it -> it.bag.put(2, new New.Stack(1, New.Kind.SHIELD, 20)));
        moveTo(oldWorker);

        oldHero.onAuthority(it -> it.bag.put(5, it.bag.remove(0)));
        cluster.settle();
        oldHero.onAuthority(it -> it.bag.put(2, it.bag.put(5, it.bag.get(2))));
        cluster.settle();

        assertThat(hero.on(newClient).bag)
                .containsOnly(
                        entry(1, WAND),
                        entry(2, new New.Stack(7, New.Kind.SWORD, 3)),
                        entry(5, new New.Stack(1, New.Kind.SHIELD, 20)));
    }

    private void writeOnTheOldBuild() {
        oldHero.onAuthority(it -> {
            it.gold.set(555);
            it.bag.put(0, new Old.Stack(Old.Kind.SWORD, 8));
            it.belt.set(it.belt.get().subList(1, 2));
        });
        cluster.settle();
    }

    private static void assertNothingIsLost(New.Hero it) {
        assertThat(it.gold.get()).isEqualTo(555);
        assertThat(it.diary.get()).isEqualTo("a secret");
        assertThat(it.favourite.get()).isEqualTo(New.Kind.WAND);
        assertThat(it.bag).containsOnly(entry(0, new New.Stack(8, New.Kind.SWORD, 3)), entry(1, WAND));
        assertThat(it.belt.get()).containsExactly(new New.Stack(2, New.Kind.SHIELD, 12), WAND);
        assertThat(it.entity().get(New.Quests.class).progress).containsOnly(entry("dragon", 2));
    }
}
