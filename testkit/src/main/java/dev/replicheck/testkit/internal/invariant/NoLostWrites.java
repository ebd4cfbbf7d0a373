package dev.replicheck.testkit.internal.invariant;

import static dev.replicheck.testkit.check.Invariant.NO_LOST_WRITES;

import dev.replicheck.testkit.check.Version;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * I5: each authority starts with all that was accepted before it.
 *
 * <p>The one exception is a restore, on a new line, after the holder crashed or lost its lease. It may go back, but
 * only to the last acknowledged save or to one that was begun later.
 */
final class NoLostWrites {
    private record Save(Version version, Map<StateKey, Object> state) {}

    private final Subject subject;
    private final List<Save> restorable = new ArrayList<>(0);
    private Map<StateKey, Object> accepted = new HashMap<>(0);
    private @Nullable Version tenure;
    private @Nullable Version acknowledged;
    private String holder = "";
    private String heir = "";
    private boolean excused;

    NoLostWrites(Subject subject) {
        this.subject = subject;
    }

    void granted(String node) {
        heir = node;
    }

    void failed(String node) {
        excused |= node.equals(holder) || node.equals(heir);
    }

    void wrote(Change change) {
        Change.set(accepted, change.key(), change.to());
    }

    void gained(Copy copy, Version version) {
        if (tenure != null && version.isBefore(tenure)) {
            // Overtaken before it heard of its grant. It may not write, which I4 checks.
            return;
        }
        if (subject.hasEnded()) {
            acknowledged = null;
            restorable.clear();
        } else if (tenure != null && version.line() > tenure.line() && excused) {
            checkRestore(copy);
            remarkOnLoss(copy);
        } else if (tenure != null) {
            checkHandover(copy, version.line() > tenure.line());
        }
        accepted = new HashMap<>(copy.contents());
        tenure = version;
        holder = copy.node();
        excused = false;
    }

    void saving(Copy copy, Version version) {
        if (acknowledged == null || !version.isBefore(acknowledged)) {
            restorable.add(new Save(version, new HashMap<>(copy.contents())));
        }
    }

    void saved(Version version) {
        if (acknowledged == null || acknowledged.isBefore(version)) {
            acknowledged = version;
            restorable.removeIf(save -> save.version().isBefore(version));
        }
    }

    /** Whether the entity is still there, or else had reason to go. */
    boolean holds() {
        boolean vanished = tenure != null && subject.copies().isEmpty() && !subject.hasEnded();
        return !vanished || (excused && acknowledged == null);
    }

    String explain() {
        String why = excused
                ? ", though " + acknowledged + " was saved"
                : ", though it was not despawned and " + holder + " did not fail";
        return subject.tell("no node holds " + subject.name() + " any more" + why, List.of(holder), List.of());
    }

    private void checkHandover(Copy copy, boolean restored) {
        List<Change> lost = Change.between(copy.contents(), accepted, change -> true);
        if (!lost.isEmpty()) {
            String note = restored
                    ? ", which neither crashed nor lost its lease"
                    : excused ? ". A crash may lose writes only if the line rises" : "";
            report(
                    copy,
                    lost,
                    "took over " + subject.name() + " without all writes accepted by " + holder + note,
                    "was written as");
        }
    }

    private void checkRestore(Copy copy) {
        if (acknowledged == null || restorable.isEmpty()) {
            return;
        }
        for (Save save : restorable) {
            if (differences(copy, save).isEmpty()) {
                return;
            }
        }
        String problem = "restored " + subject.name() + " to neither its acknowledged save, " + acknowledged
                + ", nor a later one";
        report(copy, differences(copy, restorable.get(0)), problem, "was saved as");
    }

    private void remarkOnLoss(Copy copy) {
        if (!subject.isRecording()) {
            return;
        }
        List<Change> lost = Change.between(copy.contents(), accepted, it -> it.field().persisted);
        if (!lost.isEmpty()) {
            subject.remark(
                    copy.node(),
                    "restored " + subject.name() + " without what " + holder + " had not saved:"
                            + Change.lines(lost, " ".repeat(13), "was written as"));
        }
    }

    private List<Change> differences(Copy copy, Save save) {
        return Change.between(copy.contents(), save.state(), it -> it.field().persisted && it.matters());
    }

    private void report(Copy copy, List<Change> lost, String problem, String link) {
        subject.reportAny(NO_LOST_WRITES, copy.node(), lost, copy.node() + " " + problem, link);
    }
}
