package dev.replicheck.specs.zoo;

import java.util.List;

/** The bugs, in the order of their ids. */
public final class Zoo {
    private Zoo() {}

    /** Returns the mistakes that one coincidence brings out. */
    public static List<ZooBug> common() {
        return List.of(
                new LateDebit(),
                new ForgottenCooldown(),
                new DoubleReward(),
                new ViewFromRpcs(),
                new SilentChange(),
                new LootFromGhost(),
                new RetriedPurchase(),
                new CountedEvents(),
                new EndlessStarterKit(),
                new FirstEntryLeads());
    }
}
