package dev.replicheck.specs.zoo;

import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import org.junit.jupiter.api.Tag;

/** The fixed twin of each bug passes the spec that catches the bug. */
class ZooTest {
    @SimTest(seeds = 20)
    @Tag("Z1")
    void tradesConserveOre(Simulation sim) {
        new LateDebit().spec(sim, true);
    }

    @SimTest(seeds = 20)
    @Tag("Z2")
    void castsKeepTheirCooldown(Simulation sim) {
        new ForgottenCooldown().spec(sim, true);
    }

    @SimTest(seeds = 20)
    @Tag("Z3")
    void eachTrophyPaysOnce(Simulation sim) {
        new DoubleReward().spec(sim, true);
    }

    @SimTest(seeds = 20)
    @Tag("Z4")
    void everyoneSeesTheScore(Simulation sim) {
        new ViewFromRpcs().spec(sim, true);
    }

    @SimTest(seeds = 20)
    @Tag("Z5")
    void everyCopySeesTheCount(Simulation sim) {
        new SilentChange().spec(sim, true);
    }

    @SimTest(seeds = 20)
    @Tag("Z6")
    void lootIsTakenOnce(Simulation sim) {
        new LootFromGhost().spec(sim, true);
    }

    @SimTest(seeds = 20)
    @Tag("Z7")
    void eachClickPaysOnce(Simulation sim) {
        new RetriedPurchase().spec(sim, true);
    }

    @SimTest(seeds = 20)
    @Tag("Z8")
    void everyHitIsCounted(Simulation sim) {
        new CountedEvents().spec(sim, true);
    }

    @SimTest(seeds = 20)
    @Tag("Z9")
    void thereIsOneStarterKit(Simulation sim) {
        new EndlessStarterKit().spec(sim, true);
    }

    @SimTest(seeds = 20)
    @Tag("Z10")
    void everyoneHasTheSameLeader(Simulation sim) {
        new FirstEntryLeads().spec(sim, true);
    }
}
