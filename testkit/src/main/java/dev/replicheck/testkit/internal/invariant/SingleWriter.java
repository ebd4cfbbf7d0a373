package dev.replicheck.testkit.internal.invariant;

import static dev.replicheck.testkit.check.Invariant.SINGLE_WRITER;

import dev.replicheck.testkit.check.Version;
import java.util.List;

/** I4: an epoch has one holder, a higher one ends its writes, and after healing exactly one copy can write. */
final class SingleWriter {
    private final Subject subject;
    private long highestEpoch = Long.MIN_VALUE;
    private String holder = "";

    SingleWriter(Subject subject) {
        this.subject = subject;
    }

    void granted(String node, long epoch) {
        if (epoch > highestEpoch) {
            highestEpoch = epoch;
            holder = node;
        } else if (epoch == highestEpoch && !node.equals(holder)) {
            String problem = "both " + holder + " and " + node + " were given epoch " + epoch + " of " + subject.name();
            subject.report(SINGLE_WRITER, node, List.of(), problem);
        }
    }

    void wrote(Copy copy, StateKey key) {
        Version version = copy.version;
        if (!copy.isAuthority() || version == null) {
            report(copy, key, "without authority");
        } else if (version.epoch() < highestEpoch) {
            report(copy, key, "at epoch " + version.epoch() + ", after " + holder + " was given epoch " + highestEpoch);
        }
    }

    boolean holds() {
        return subject.writers.size() == 1 || subject.copies().isEmpty() || subject.hasEnded();
    }

    String explain() {
        List<String> writers = subject.copies().stream()
                .filter(Copy::isAuthority)
                .map(Copy::node)
                .toList();
        String problem = writers.isEmpty()
                ? "no node can write " + subject.name()
                        + (holder.isEmpty() ? "" : "; epoch " + highestEpoch + " was given to " + holder)
                : String.join(" and ", writers) + " can each write " + subject.name();
        return subject.tell("after healing, " + problem, writers, List.of());
    }

    private void report(Copy copy, StateKey key, String when) {
        String write = key + " in " + subject.name();
        subject.report(
                SINGLE_WRITER, copy.node(), List.of(), copy.node() + " accepted a write to " + write + " " + when);
    }
}
