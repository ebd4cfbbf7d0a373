package dev.replicheck.ci.zoo;

import dev.replicheck.specs.zoo.Zoo;
import dev.replicheck.specs.zoo.ZooBug;
import dev.replicheck.specs.zoo.deep.DeepBugs;
import dev.replicheck.specs.zoo.rare.RareBugs;
import dev.replicheck.testkit.internal.explore.Outcome;
import dev.replicheck.testkit.internal.explore.RunSpec;
import dev.replicheck.testkit.internal.explore.Trial;
import dev.replicheck.testkit.internal.plan.Plan;
import dev.replicheck.testkit.internal.run.Settings;
import java.util.List;
import java.util.stream.Stream;

/** The bugs of the zoo. */
public final class Bugs {
    private Bugs() {}

    /** Those that the default search should find. */
    public static List<ZooBug> all() {
        return Stream.concat(Zoo.common().stream(), RareBugs.all().stream()).toList();
    }

    static List<ZooBug> withDeep() {
        return Stream.concat(all().stream(), DeepBugs.all().stream()).toList();
    }

    /** Runs the plan that was written by hand. */
    static Outcome runShortestPlan(ZooBug bug, boolean fixed) {
        return new Trial(RunSpec.replaying(Plan.of(1)), Settings.DEFAULTS).run(sim -> {
            bug.shortestPlan(sim.replay("1").calm());
            bug.spec(sim, fixed);
        });
    }

    static boolean isDeep(ZooBug bug) {
        return DeepBugs.all().stream().anyMatch(deep -> deep.id().equals(bug.id()));
    }

    static boolean isRare(ZooBug bug) {
        return RareBugs.all().stream().anyMatch(rare -> rare.id().equals(bug.id()));
    }
}
