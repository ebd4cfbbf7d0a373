package dev.replicheck.testkit.internal.invariant;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** I2: once faults have ended, every copy comes to equal the authority in all that it may see. */
public final class Convergence {
    private static final int MOST_COPIES = 6;

    private final CheckedEntity checked;

    /** The copy that differed last time. Asking it first makes waiting cheap. */
    private @Nullable Copy straggler;

    Convergence(CheckedEntity checked) {
        this.checked = checked;
    }

    /** Whether all copies equal the authority, or there are none. */
    public boolean holds() {
        Copy authority = checked.authority();
        if (authority == null) {
            return checked.copies().stream().noneMatch(Copy::mustFollow);
        }
        if (straggler != null && !differences(straggler, authority).isEmpty()) {
            return false;
        }
        straggler = null;
        for (Copy copy : checked.copies()) {
            if (copy != authority && !differences(copy, authority).isEmpty()) {
                straggler = copy;
                return false;
            }
        }
        return true;
    }

    /** Says which keys differ on which copy. */
    public String explain() {
        Copy authority = checked.authority();
        if (authority == null) {
            List<String> holders = checked.copies().stream()
                    .filter(Copy::mustFollow)
                    .map(Copy::node)
                    .toList();
            String problem = checked.name()
                    + (checked.isUnloaded()
                            ? " was unloaded"
                            : checked.hasEnded() ? " was despawned" : " has no authority")
                    + ", and is still held by "
                    + holders.stream().limit(MOST_COPIES).collect(Collectors.joining(", "))
                    + (holders.size() > MOST_COPIES ? " and " + (holders.size() - MOST_COPIES) + " more" : "");
            return checked.tell(problem, holders, List.of());
        }
        StringBuilder problem = new StringBuilder(
                checked.name() + " has not converged on what " + authority.node() + " holds at " + authority.version());
        List<String> nodes = new ArrayList<>();
        List<Change> disputed = new ArrayList<>();
        for (Copy copy : checked.copies()) {
            List<Change> differences = differences(copy, authority);
            if (!differences.isEmpty()) {
                nodes.add(copy.node());
                disputed.addAll(differences);
            }
            if (!differences.isEmpty() && nodes.size() <= MOST_COPIES) {
                problem.append(nodes.size() == 1 ? ":" : "").append("\n  on ").append(copy.node());
                problem.append(copy.version() == null ? ", which has applied nothing" : ", at " + copy.version());
                problem.append(Change.lines(differences, "    ", "should be"));
            }
        }
        if (nodes.size() > MOST_COPIES) {
            problem.append("\n  and on ").append(nodes.size() - MOST_COPIES).append(" more copies");
        }
        return checked.tell(problem.toString(), nodes, disputed);
    }

    private List<Change> differences(Copy copy, Copy authority) {
        if (isKnownEqual(copy, authority) || !copy.mustFollow()) {
            return List.of();
        }
        return copy.differences(
                authority.state(),
                authority.answersFor,
                it -> checked.audiences.shows(copy, it.field()) && it.matters());
    }

    /** Whether both hold one publication, with which I1 has compared the copy in every field that counts here. */
    private boolean isKnownEqual(Copy copy, Copy authority) {
        Publications.Publication held = copy.publication;
        return held != null
                && held == authority.publication
                && copy.isAsPublished
                && authority.isAsPublished
                && held.audiences == checked.audiences
                && !held.fields.hasLoose
                && !copy.declared.hasLoose;
    }
}
