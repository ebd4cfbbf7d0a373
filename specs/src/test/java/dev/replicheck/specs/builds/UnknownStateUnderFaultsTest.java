package dev.replicheck.specs.builds;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import org.junit.jupiter.api.Tag;

/** Both builds write a hero while it moves between them, and while they crash. */
@Tag("D5")
@Tag("slow")
class UnknownStateUnderFaultsTest extends SideBySide {
    private static final New.Stack WAND = new New.Stack(1, New.Kind.WAND, 5);

    @SimTest(seeds = 10)
    void noBuildEverLosesWhatOnlyTheNewOneKnows(Simulation sim) {
        hero.onAuthority(it -> {
            it.diary.set("a secret");
            it.bag.put(-1, WAND);
            it.entity().get(New.Quests.class).progress.put("dragon", 2);
        });
        cluster.settle();
        sim.always("the new client sees all of it", () -> {
            if (!hero.isOn(newClient)) {
                return;
            }
            New.Hero it = hero.on(newClient);
            assertThat(it.bag).containsEntry(-1, WAND);
            assertThat(it.bag.get(0).wear()).isEqualTo(3);
            assertThat(it.diary.get()).isEqualTo("a secret");
            assertThat(it.entity().get(New.Quests.class).progress).containsEntry("dragon", 2);
        });

        sim.explore()
                .action("use the sword", this::useTheSword)
                .action("give", () -> hero.runOn(newClient, it -> it.give.call(new New.Stack(1, New.Kind.SHIELD, 0))))
                .action("earn", () -> hero.runOn(newClient, it -> it.earn.call(1)))
                .faults(cluster.handovers(), cluster.crashes(), cluster.reconnects(), cluster.storeFaults())
                .runFor(ofSeconds(10));
    }

    private void useTheSword() {
        oldHero.runOn(oldWorker, it -> {
            if (!it.hasAuthority()) {
                return;
            }
            Old.Stack sword = new Old.Stack(Old.Kind.SWORD, it.bag.get(0).count() + 1);
            it.bag.put(0, sword);
            it.pulse.set(sword.count());
            it.show.call(sword);
        });
        hero.runOn(newWorker, it -> {
            if (!it.hasAuthority()) {
                return;
            }
            New.Stack sword = new New.Stack(
                    it.bag.get(0).count() + 1, New.Kind.SWORD, it.bag.get(0).wear());
            it.bag.put(0, sword);
            it.breath.set(sword.count());
            it.show.call(sword);
        });
    }
}
