package dev.replicheck.testkit.internal.invariant;

import static dev.replicheck.testkit.check.Invariant.NO_SILENT_CHANGES;

import dev.replicheck.testkit.internal.ledger.Change;
import dev.replicheck.testkit.internal.ledger.Checker;
import dev.replicheck.testkit.internal.ledger.Copy;
import dev.replicheck.testkit.internal.ledger.Subject;
import java.util.List;

/** I6: what a node really holds is what its writes and applies left there. */
public final class NoSilentChanges extends Checker {
    private final Subject subject;

    NoSilentChanges(Subject subject) {
        this.subject = subject;
    }

    /** Reports the keys of a copy that were found to hold another value than they were last set to. */
    public static void report(Copy copy, List<Change> changes) {
        Subject subject = copy.subject();
        boolean inPlace = changes.stream()
                .allMatch(change -> change.from() != null && subject.layout().isMutable(change.key()));
        String how = inPlace ? " in place, with no setDirty" : " with no write or apply";
        String problem = subject.name() + " changed on " + copy.node() + how;
        subject.reportAny(NO_SILENT_CHANGES, copy.node(), changes, problem, "was last set to");
    }

    @Override
    public void runEnded() {
        subject.copies()
                .forEach(copy -> report(copy, Change.between(copy.liveContents(), copy.contents(), key -> true)));
    }
}
