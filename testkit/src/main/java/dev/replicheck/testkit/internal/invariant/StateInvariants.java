package dev.replicheck.testkit.internal.invariant;

import dev.replicheck.testkit.check.Invariant;
import dev.replicheck.testkit.internal.ledger.Checker;
import dev.replicheck.testkit.internal.ledger.Ledger;
import dev.replicheck.testkit.internal.ledger.Subject;
import dev.replicheck.testkit.internal.run.Run;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;

/** The invariants that hold for the state of any replication layer. */
public final class StateInvariants {
    private StateInvariants() {}

    /** The run's one ledger. */
    public static Ledger ledgerOf(Run run) {
        return run.attachment(Ledger.class, () -> newLedger(run));
    }

    /** Causes come before effects, since the first breach is the one reported. */
    private static Ledger newLedger(Run run) {
        Map<Invariant, Function<Subject, Checker>> checkers = new LinkedHashMap<>();
        checkers.put(Invariant.SINGLE_WRITER, SingleWriter::new);
        checkers.put(Invariant.NO_LOST_WRITES, NoLostWrites::new);
        checkers.put(Invariant.PUBLISHED_STATES, PublishedStates::new);
        checkers.put(Invariant.EVENT_REPLAY, EventReplay::new);
        checkers.put(Invariant.NO_SILENT_CHANGES, NoSilentChanges::new);
        checkers.put(Invariant.CONVERGENCE, Convergence::new);
        return new Ledger(run, checkers);
    }
}
