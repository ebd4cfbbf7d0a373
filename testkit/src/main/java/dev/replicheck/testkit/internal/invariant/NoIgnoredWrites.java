package dev.replicheck.testkit.internal.invariant;

import static dev.replicheck.testkit.check.Invariant.NO_IGNORED_WRITES;

import dev.replicheck.testkit.internal.ledger.Copy;
import java.util.List;

/** I7: game code does not write where it has no authority, since it would go on as if the write had been made. */
public final class NoIgnoredWrites {
    private NoIgnoredWrites() {}

    /** A write to a field, or an operation such as "despawn", was ignored. */
    public static void ignored(Copy copy, String what) {
        Copy authority = copy.subject().authority();
        String why = authority == null
                ? "no node had authority"
                : authority == copy ? "its lease had lapsed or it was stopping" : authority.node() + " had authority";
        String problem = copy.node() + " ignored a write to " + what + " in "
                + copy.subject().name() + ", since " + why
                + ". If the test means to do that, call sim.ignore(Invariant." + NO_IGNORED_WRITES + ")";
        copy.subject().report(NO_IGNORED_WRITES, copy.node(), List.of(), problem);
    }
}
