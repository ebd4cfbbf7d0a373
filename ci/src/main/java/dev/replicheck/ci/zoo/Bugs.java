package dev.replicheck.ci.zoo;

import dev.replicheck.specs.zoo.Zoo;
import dev.replicheck.specs.zoo.ZooBug;
import dev.replicheck.specs.zoo.deep.DeepBugs;
import dev.replicheck.specs.zoo.rare.RareBugs;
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

    static boolean isDeep(ZooBug bug) {
        return DeepBugs.all().stream().anyMatch(deep -> deep.id().equals(bug.id()));
    }

    static boolean isRare(ZooBug bug) {
        return RareBugs.all().stream().anyMatch(rare -> rare.id().equals(bug.id()));
    }
}
