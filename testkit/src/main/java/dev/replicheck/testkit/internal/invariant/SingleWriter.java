package dev.replicheck.testkit.internal.invariant;

import static dev.replicheck.testkit.check.Invariant.SINGLE_WRITER;

import dev.replicheck.testkit.check.Version;
import dev.replicheck.testkit.internal.ledger.Breach;
import dev.replicheck.testkit.internal.ledger.Change;
import dev.replicheck.testkit.internal.ledger.Checker;
import dev.replicheck.testkit.internal.ledger.Copy;
import dev.replicheck.testkit.internal.ledger.Subject;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** I4: an epoch has one holder, a higher one ends its writes, and after healing exactly one copy can write. */
final class SingleWriter extends Checker {
    private final Subject subject;
    private long highestEpoch = Long.MIN_VALUE;
    private String holder = "";

    SingleWriter(Subject subject) {
        this.subject = subject;
    }

    @Override
    public void granted(String node, long epoch) {
        if (epoch > highestEpoch) {
            highestEpoch = epoch;
            holder = node;
        } else if (epoch == highestEpoch && !node.equals(holder)) {
            String problem = "both " + holder + " and " + node + " were given epoch " + epoch + " of " + subject.name();
            subject.report(SINGLE_WRITER, node, List.of(), problem);
        }
    }

    @Override
    public void gained(Copy copy, Version version, List<Change> changes) {
        granted(copy.node(), version.epoch());
    }

    @Override
    public void wrote(Copy copy, Change change) {
        Version version = copy.version();
        if (!copy.isAuthority() || version == null) {
            report(copy, change, "without authority");
        } else if (version.epoch() < highestEpoch) {
            report(
                    copy,
                    change,
                    "at epoch " + version.epoch() + ", after " + holder + " was given epoch " + highestEpoch);
        }
    }

    @Override
    public @Nullable Unsettled unsettled() {
        int writers = 0;
        for (Copy copy : subject.copies()) {
            writers += copy.isAuthority() ? 1 : 0;
        }
        boolean settled = writers == 1 || subject.copies().isEmpty() || subject.hasEnded();
        return settled ? null : new Unsettled(SINGLE_WRITER, this::explain);
    }

    private Breach explain() {
        List<String> writers = subject.copies().stream()
                .filter(Copy::isAuthority)
                .map(Copy::node)
                .toList();
        String problem = writers.isEmpty()
                ? "no node can write " + subject.name()
                        + (holder.isEmpty() ? "" : "; epoch " + highestEpoch + " was given to " + holder)
                : String.join(" and ", writers) + " can each write " + subject.name();
        return new Breach(SINGLE_WRITER, "after healing, " + problem, subject.dispute(writers, List.of()));
    }

    private void report(Copy copy, Change change, String when) {
        String write = subject.layout().keyText(change.key()) + " in " + subject.name();
        subject.report(
                SINGLE_WRITER, copy.node(), List.of(), copy.node() + " accepted a write to " + write + " " + when);
    }
}
