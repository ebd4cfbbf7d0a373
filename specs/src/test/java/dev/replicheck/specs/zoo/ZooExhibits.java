package dev.replicheck.specs.zoo;

import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;

/** Every test here fails, which is why the build does not pick the class up. Name one with {@code -Dtest} to watch it. */
class ZooExhibits {
    @SimTest
    void tradesConserveOre(Simulation sim) {
        new LateDebit().spec(sim, false);
    }

    @SimTest
    void castsKeepTheirCooldown(Simulation sim) {
        new ForgottenCooldown().spec(sim, false);
    }

    @SimTest
    void eachTrophyPaysOnce(Simulation sim) {
        new DoubleReward().spec(sim, false);
    }

    @SimTest
    void everyoneSeesTheScore(Simulation sim) {
        new ViewFromRpcs().spec(sim, false);
    }

    @SimTest
    void everyCopySeesTheCount(Simulation sim) {
        new SilentChange().spec(sim, false);
    }

    @SimTest
    void lootIsTakenOnce(Simulation sim) {
        new LootFromGhost().spec(sim, false);
    }

    @SimTest
    void eachClickPaysOnce(Simulation sim) {
        new RetriedPurchase().spec(sim, false);
    }

    @SimTest
    void everyHitIsCounted(Simulation sim) {
        new CountedEvents().spec(sim, false);
    }

    @SimTest
    void thereIsOneStarterKit(Simulation sim) {
        new EndlessStarterKit().spec(sim, false);
    }

    @SimTest
    void everyoneHasTheSameLeader(Simulation sim) {
        new FirstEntryLeads().spec(sim, false);
    }
}
