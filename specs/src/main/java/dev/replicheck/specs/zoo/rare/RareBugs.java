package dev.replicheck.specs.zoo.rare;

import dev.replicheck.specs.zoo.ZooBug;
import java.util.List;

/** The rare bugs. Their specs declare actions and faults, and say nothing of when. */
public final class RareBugs {
    private RareBugs() {}

    /** Returns them in the order of their ids. */
    public static List<ZooBug> all() {
        return List.of(new ParkedItem(), new LazyRoster(), new StaleFuse(), new OwnStateSkipped(), new SharedReceipt());
    }
}
