package dev.replicheck.testkit.internal.invariant;

import static dev.replicheck.testkit.check.Invariant.NO_SILENT_CHANGES;

import dev.replicheck.testkit.internal.ledger.Change;
import dev.replicheck.testkit.internal.ledger.Checker;
import dev.replicheck.testkit.internal.ledger.Copy;
import dev.replicheck.testkit.internal.ledger.Subject;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** I6: what a node really holds is what its reported writes and applies left there. */
public final class NoSilentChanges extends Checker {
    private final Subject subject;

    NoSilentChanges(Subject subject) {
        this.subject = subject;
    }

    /** Checks one value that game code has had in its hands, encoded afresh. */
    public static void check(Copy copy, Object key, @Nullable Object live) {
        if (!Change.same(live, copy.get(key))) {
            report(copy, List.of(new Change(key, live, copy.get(key))), "in place, with no setDirty");
        }
    }

    @Override
    public void runEnded() {
        for (Copy copy : subject.copies()) {
            Map<?, ?> live = copy.liveContents();
            List<Change> changes = live == null ? List.of() : Differences.between(live, copy.contents(), key -> true);
            if (!changes.isEmpty()) {
                report(copy, changes, "with no write or apply");
            }
        }
    }

    private static void report(Copy copy, List<Change> changes, String how) {
        Subject subject = copy.subject();
        String lines = Differences.lines(subject, changes, "  ", "was last set to");
        String problem = subject.name() + " changed on " + copy.node() + " " + how + ":" + lines;
        subject.report(NO_SILENT_CHANGES, copy.node(), changes, problem);
    }
}
