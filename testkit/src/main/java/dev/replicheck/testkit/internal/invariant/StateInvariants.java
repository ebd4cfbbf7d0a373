package dev.replicheck.testkit.internal.invariant;

import dev.replicheck.simnet.internal.World;
import dev.replicheck.testkit.check.Invariant;
import dev.replicheck.testkit.internal.ledger.Checker;
import dev.replicheck.testkit.internal.ledger.Ledger;
import dev.replicheck.testkit.internal.ledger.Subject;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;

/** The invariants that hold for the state of any replication layer. */
public final class StateInvariants {
    private StateInvariants() {}

    /** A ledger that checks them. Causes come before effects, since the first violation is the one reported. */
    public static Ledger watching(World world) {
        Map<Invariant, Function<Subject, Checker>> checkers = new LinkedHashMap<>();
        checkers.put(Invariant.SINGLE_WRITER, SingleWriter::new);
        checkers.put(Invariant.NO_LOST_WRITES, NoLostWrites::new);
        checkers.put(Invariant.PUBLISHED_STATES, PublishedStates::new);
        checkers.put(Invariant.EVENT_REPLAY, EventReplay::new);
        checkers.put(Invariant.NO_SILENT_CHANGES, NoSilentChanges::new);
        checkers.put(Invariant.CONVERGENCE, Convergence::new);
        return new Ledger(world, checkers);
    }
}
