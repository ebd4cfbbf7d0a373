package dev.replicheck.testkit.internal.invariant;

import static dev.replicheck.testkit.check.Invariant.SINGLE_WRITER;

import dev.replicheck.testkit.check.Version;
import java.util.List;

/** I4: an epoch has one holder, a higher one ends its writes, and after healing exactly one copy can write. */
final class SingleWriter {
    private final CheckedEntity checked;
    private long highestEpoch = Long.MIN_VALUE;
    private String holder = "";

    SingleWriter(CheckedEntity checked) {
        this.checked = checked;
    }

    void granted(String node, long epoch) {
        if (epoch > highestEpoch) {
            highestEpoch = epoch;
            holder = node;
        } else if (epoch == highestEpoch && !node.equals(holder)) {
            String problem = "both " + holder + " and " + node + " were given epoch " + epoch + " of " + checked.name();
            checked.report(SINGLE_WRITER, node, List.of(), problem);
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
        return checked.writers.size() == 1 || checked.copies().isEmpty() || checked.hasEnded();
    }

    String explain() {
        List<String> writers = checked.copies().stream()
                .filter(Copy::isAuthority)
                .map(Copy::node)
                .toList();
        String problem = writers.isEmpty()
                ? "no node can write " + checked.name()
                        + (holder.isEmpty() ? "" : "; epoch " + highestEpoch + " was given to " + holder)
                : String.join(" and ", writers) + " can each write " + checked.name();
        return checked.tell("after healing, " + problem, writers, List.of());
    }

    private void report(Copy copy, StateKey key, String when) {
        String write = key + " in " + checked.name();
        checked.report(
                SINGLE_WRITER, copy.node(), List.of(), copy.node() + " accepted a write to " + write + " " + when);
    }
}
