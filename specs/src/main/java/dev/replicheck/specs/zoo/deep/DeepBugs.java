package dev.replicheck.specs.zoo.deep;

import dev.replicheck.specs.zoo.ZooBug;
import java.util.List;

/** The deep bugs. Their specs declare actions and faults, and give the search no hint. */
public final class DeepBugs {
    private DeepBugs() {}

    /** Returns them in the order of their ids. */
    public static List<ZooBug> all() {
        return List.of(
                new QuestChain(),
                new PackedLevel(),
                new FirstPageOnly(),
                new UnsavedTrade(),
                new StackedAura(),
                new MazeExit(),
                new LastSecondBids(),
                new TopRecipe(),
                new EarlyListing(),
                new UnevenRaid());
    }
}
